// A birthday calendar, good for any year, to bind at the top. To rebuild calendar.pdf, run this here,
// after `pip install typst`:
//
//   python -c "import typst; typst.compile('calendar.typ', 'calendar.pdf', ignore_system_fonts=True)"

#import "botany.typ": *

#set document(title: "Birthdays", date: none)
#set page(width: 600pt, height: 400pt, fill: paper, margin: (left: 256pt, right: 28pt, top: 52pt, bottom: 16pt))
#set text(font: "Libertinus Serif", size: 14pt, fill: ink)

// Each motif is drawn about the centre of a disc of radius 88.
#let snowflake(fill) = for i in range(6) {
  at(0, 0, turn: 30deg + 60deg * i, sprig(6, 0, 54, fill, leaves: 7, reach: 24, width: 16, heading: 0deg))
}
#let frond(fill, coil) = fern(-4, 86, 164 + coil / 11deg, fill, fill, reach: 48, pairs: 20, heading: -109deg, bend: 40deg, coil: coil)
#let branch(fill, veins) = sprig(-16, 84, 122, fill, leaves: 8, reach: 48, veins: veins, heading: -92deg, bend: 26deg)
#let posy(green, petal) = for (x, length) in ((-1, 96), (1, 90), (0, 134)) {
  flower(6 * x, 86, length, green, petal, gold, radius: 27, bend: x * 56deg)
}
#let bloom(petals, ..fills) = {
  for (i, fill) in fills.pos().enumerate() {
    rosette(0, 0, 80 - 22 * i, fill, petals: petals, turn: i * 180deg / petals, width: 260 / petals)
  }
  disc(0, 0, 11, night)
}
#let fans(fill, veins) = for i in range(5) { at(0, 0, turn: 72deg * i - 90deg, size: 0.78, ginkgo(fill, veins)) }
#let wreath(fill, berry) = {
  sprig(0, 56, 336, fill, leaves: 27, reach: 27, heading: 0deg, bend: -345deg)
  rosette(0, 0, 24, berry)
}

#let months = (
  ("January", 31, night, teal, snowflake(paper)),
  ("February", 29, teal, mist, branch(wine, mist)),
  ("March", 31, moss, cream, frond(pine, 700deg)),
  ("April", 30, teal, cream, posy(moss, coral)),
  ("May", 31, pine, gold, frond(pine, 60deg)),
  ("June", 30, moss, cream, bloom(9, coral, rust, wine)),
  ("July", 31, teal, night, bloom(18, ochre, gold, rust)),
  ("August", 31, rust, cream, posy(pine, wine)),
  ("September", 30, pine, night, fans(ochre, night)),
  ("October", 31, wine, gold, branch(rust, gold)),
  ("November", 30, night, wine, frond(coral, 320deg)),
  ("December", 31, wine, cream, wreath(pine, rust)),
)

#page(fill: pine, background: {
  panel(20, 28, 560, 352, none, stroke: pen(gold, 1.6))
  panel(26, 34, 548, 340, none, stroke: pen(gold, 0.6))
  caption(300, 76, text(62pt, gold, style: "italic")[Birthdays])
  caption(300, 146, text(17pt, cream, tracking: 0.09em, smallcaps[a calendar for every year]))
  for (i, (.., halo, motif)) in (0, 3, 6, 9).map(month => months.at(month)).enumerate() {
    at(111 + 126 * i, 268, size: 0.6, disc(0, 0, 88, halo, stroke: pen(gold, 2)) + motif)
  }
})[]

#for (number, (name, days, ground, halo, motif)) in months.enumerate() {
  page(background: {
    panel(0, 0, 228, 400, ground)
    disc(114, 170, 97, none, stroke: pen(halo, 0.8))
    at(114, 170, disc(0, 0, 88, halo) + motif)
    for i in range(7) {
      let r(k) = chance(number, i, k)
      sprig(20 + 31 * i, 396, lerp(48, 80, r(0)), mix(ground, cream, 0.3), leaves: 6, reach: 20, bend: lerp(-22deg, 22deg, r(1)))
    }
    hill(228, 384, 400, ground.darken(30%), phase: number, rise: 5)
  }, {
    show heading: set text(38pt, ground, weight: "regular", style: "italic")
    heading(name)
    for day in range(days) {
      at(108 * calc.quo(day, 11), 54 + 23.5 * calc.rem(day, 11), {
        text(ground, str(day + 1))
        trace(((0, 15), (98, 15)), pen(mix(ochre, paper, 0.4), 0.6))
      })
    }
  })
}
