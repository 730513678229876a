"""Small BERT-like models that embed, rerank and extract, run on the processor by ONNX Runtime."""
