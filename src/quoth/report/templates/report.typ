// A string is shown as it is: nothing here evaluates the data.
#let report = json(bytes(sys.inputs.data))

#let (ink, muted, hairline, wash) = (rgb("1d232b"), rgb("59636f"), rgb("d9dee4"), rgb("f4f6f8"))
#let (accent, alarm, alarm-wash) = (rgb("1f5fa8"), rgb("a8231a"), rgb("fdeeec"))

#let is-cjk = report.language in ("zh", "ja", "ko")
#let region = (ja: "JP", ko: "KR").at(report.language, default: "SC")
#let cjk-sans = ("Noto Sans CJK " + region, "Source Han Sans " + region, "PingFang SC", "Microsoft YaHei")
#let cjk-serif = ("Noto Serif CJK " + region, "Source Han Serif " + region, "Songti SC", "SimSun")
// Libertinus and DejaVu Sans Mono come with Typst, so Latin text is the same on every machine.
#let latin = if is-cjk { (name: "Libertinus Serif", covers: "latin-in-cjk") } else { "Libertinus Serif" }

#set document(title: report.title, date: none)
#set text(font: (latin, ..cjk-serif, ..cjk-sans, "DejaVu Sans"), size: 11pt, fill: ink, lang: report.language)
#set par(leading: if is-cjk { 0.9em } else { 0.68em }, spacing: 1.2em)
#set page(paper: "a4", margin: (x: 2.5cm, y: 2.4cm), footer: context {
  set text(8.5pt, fill: muted, dir: ltr)
  align(center, counter(page).display())
})
#set list(spacing: 0.95em, indent: 0.3em)
#set enum(spacing: 0.95em, indent: 0.3em)
#show heading: set text(font: (latin, ..cjk-sans, "DejaVu Sans"))
#show heading: set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 1): set text(14pt)
#show heading.where(level: 2): set text(12pt)
// Above the drawing, so that `verify` knows where the answer ends before it meets the chart's labels.
#set figure.caption(position: top)
#show figure.caption: set text(9.5pt, fill: muted)

// An address or a hash that is wider than its line has to break somewhere.
#let (unbroken, chunk) = (regex("[!-~]{32,}"), regex(".{1,8}"))
#let words(string) = {
  let done = 0
  for run in string.matches(unbroken) {
    string.slice(done, run.start)
    run.text.matches(chunk).map(piece => [#piece.text]).join(box())
    done = run.end
  }
  string.slice(done)
}
#let code(string) = text(font: ("DejaVu Sans Mono", ..cjk-sans), size: 0.8em, words(string))
#let barred(body) = block(inset: (left: 0.8em, y: 0.25em), stroke: (left: 1.5pt + hairline), body)
#let shaded(body) = block(width: 100%, inset: 0.8em, radius: 3pt, fill: wash, body)
#let cite(node) = link(label("p" + str(node.passage)), text(0.82em, fill: accent, "[" + str(node.number) + "]"))

#let mark(node) = {
  let (colour, fill) = if node.verdict in ("inference", "advice") { (muted, wash) } else { (alarm, alarm-wash) }
  box(inset: (x: 0.3em), outset: (y: 0.25em), radius: 2pt, fill: fill, text(0.82em, fill: colour, dir: ltr, node.text))
}

#let tabulated(rows, show-all) = {
  let columns = rows.first().children.len()
  let cells(row) = row.children.map(cell => table.cell(
    align: (left: left, center: center, right: right).at("" + cell.align, default: start),
    if cell.header { strong(show-all(cell.children)) } else { show-all(cell.children) },
  ))
  set text(if columns > 12 { 5.5pt } else if columns > 6 { 8pt } else { 0.91em }, hyphenate: columns > 6)
  table(
    columns: columns,
    inset: (x: if columns > 6 { 0.3em } else { 0.9em }, y: 0.6em),
    fill: (_, row) => if row == 0 { wash },
    // Without lines between them, a PDF reader would take a mark beside a figure for a column of its own.
    stroke: (_, row) => (rest: 0.5pt + hairline, top: 0.5pt + if row == 1 { muted } else { hairline }),
    table.header(..cells(rows.first())),
    ..rows.slice(1).map(cells).flatten(),
  )
}

#let show-all(nodes) = [#for node in nodes {
  let (kind, children) = (node.kind, node.children)
  if kind == "text" { words(node.text) }
  else if kind == "cite" { cite(node) }
  else if kind == "paragraph" { show-all(children) + parbreak() }
  else if kind == "strong" { strong(show-all(children)) }
  else if kind == "em" { emph(show-all(children)) }
  else if kind == "strike" { strike(show-all(children)) }
  else if kind == "code" { code(node.text) }
  else if kind == "break" { linebreak() }
  else if kind == "mark" { mark(node) }
  else if kind == "highlight" { highlight(fill: rgb("fff1b8"), show-all(children)) }
  else if kind == "statement" and node.verdict not in report.failing { show-all(children) }
  else if kind == "statement" {
    underline(stroke: (paint: alarm, thickness: 0.8pt, dash: "dotted"), offset: 0.25em, evade: false, show-all(children))
  }
  else if kind == "heading" { heading(level: node.level - 1, show-all(children)) }
  else if kind == "list" {
    let items = children.map(item => show-all(item.children))
    if node.start == none { list(tight: false, ..items) } else { enum(tight: false, start: node.start, ..items) }
  }
  else if kind == "quote" { barred(show-all(children)) }
  else if kind == "code_block" { shaded(raw(node.text, block: true)) + show-all(children) + parbreak() }
  else if kind == "table" { tabulated(children, show-all) }
  else if kind == "rule" { line(length: 100%, stroke: 0.5pt + hairline) }
}]

#let entry(reference) = {
  set text(9.5pt)
  let name = strong(words(reference.title))
  let facts = (reference.facts, reference.address).filter(fact => fact != "").join(" · ", default: "")
  block(sticky: true, above: 1.5em, below: 0.7em, {
    text(fill: muted, "[" + str(reference.number) + "] ")
    if reference.link == none { name } else { link(reference.link, text(fill: accent, name)) }
    linebreak()
    set text(8.5pt, fill: muted)
    words(facts)
    if reference.inputs != () { report.words.based_on + " " + show-all(reference.inputs) }
  })
  set par(spacing: 0.8em)
  for each in reference.quotations {
    let place = if each.place != "" { text(8.5pt, fill: muted, each.place) }
    // A caption keeps to its table.
    let parts = each.blocks.enumerate().map(((at, part)) => {
      block(sticky: each.blocks.slice(at + 1).any(later => later.kind == "table"), show-all((part,)))
    })
    [#barred(parts.join() + place)#label("p" + str(each.passage))]
  }
}

#{
  show title: set text(if report.has_long_title { 13pt } else { 21pt }, font: (latin, ..cjk-sans, "DejaVu Sans"))
  show title: set par(leading: 0.5em)
  title(words(report.title))
}
#if report.standing != "" { block(above: 1.2em, text(10pt, fill: muted, report.standing)) }
#block(above: 1em, below: 1.4em, line(length: 100%, stroke: 1pt + ink))
#for notice in report.notices { shaded(text(10pt, words(notice))) }

#show-all(report.answer)
#for chart in report.figures {
  let drawing = image(bytes(chart.svg), format: "svg", width: 100%, alt: chart.title)
  let framed = block(stroke: 0.5pt + hairline, radius: 3pt, clip: true, drawing)
  figure(framed, caption: show-all(chart.caption), numbering: none)
}
#show-all(report.findings)

#if report.references != () { heading(report.references_heading) }
#if report.legend != "" { block(sticky: true, text(9pt, fill: muted, report.legend)) }
#for reference in report.references { entry(reference) }

#block(above: 2.5em, width: 100%, inset: (top: 0.8em), stroke: (top: 0.5pt + hairline), {
  set text(8.5pt, fill: muted)
  if sys.inputs.missing != "" { par(report.words.missing_characters.replace("{}", sys.inputs.missing)) }
  par(text(dir: ltr, report.usage))
})
