#set page(width: 10cm, height: 9cm, margin: 1.5cm, numbering: "1")

= Weather

Rain rose in the north.#footnote[#link("https://example.org/rain")];
Snow fell in the hills#footnote[Weather Office, #link("https://example.org/snow");.];.
The lake covers 5 km#super[2] in spring.
The town counted its people in 2021#footnote[2021 census, table 4: #link("https://example.org/census")];.
The tide rose by 12%#footnote[Harbour Office, #link("https://example.org/reports/annual-review-of-the-rivers/2021/water_levels/chapter-three/summary.html"), read in May.];
and the warden agreed.#footnote[Interview with the warden.];
Nobody measured the dew.
The ice was gone by day 17#footnote[see #link("https://example.org/ice")];.
The river, which had stayed within its banks for as long as anybody in the valley could remember, and which the council had twice declared to be safe, rose over the road, the fields, the school, the railway, the market and the lower town, and did not fall again until the summer.#footnote[#link("https://example.org/rain")];
Fog lay on the coast.#footnote[#link("https://example.org/fog")];
Hail and wind came together.#footnote[#link("https://example.org/hail")];#footnote[#link("https://example.org/wind")];

= Towns

#table(
  columns: 3,
  [Town], [Rain], [Share],
  [Bergen], [2250#footnote[#link("https://example.org/bergen")];], [41%],
  [Oslo#footnote[#link("https://example.org/oslo")];], [763], [12%],
)
