// The inks and pens that the handbook and the calendar share.
// Coordinates are plain numbers, in points from the top left of the page.

#let paper = rgb("fbf6ea")
#let ink = rgb("26292a")
#let night = rgb("12303a")
#let pine = rgb("12483f")
#let moss = rgb("3f7a5c")
#let sage = rgb("93b28b")
#let teal = rgb("256672")
#let mist = rgb("b5d0c8")
#let wine = rgb("7c2a27")
#let rust = rgb("b5482a")
#let coral = rgb("e08a5e")
#let ochre = rgb("dfa53c")
#let gold = rgb("e6c372")
#let cream = rgb("f5e6c0")

#let mix(a, b, t) = color.mix((a, 1 - t), (b, t), space: rgb)
#let lerp(a, b, t) = a + (b - a) * t
#let steps(n) = range(n + 1).map(i => i / n)
#let polar(radius, angle) = (radius * calc.cos(angle), radius * calc.sin(angle))

// A number in 0..1 that depends only on its keys, so that every build is the same.
#let chance(..keys) = {
  let seed = keys.pos().fold(1, (sum, key) => sum * 31.7 + key)
  calc.fract(calc.abs(calc.sin(seed * 12.9898)) * 43758.5453)
}

// Rounded, because short numbers keep the PDF small.
#let point(p) = p.slice(0, 2).map(n => calc.round(n * 8) / 8 * 1pt)

#let pen(colour, width) = stroke(paint: colour, thickness: width * 1pt, cap: "round", join: "round")
#let draw(body) = place(top + left, body)

#let at(x, y, turn: 0deg, size: 1, flip: false, body) = place(top + left, dx: x * 1pt, dy: y * 1pt, {
  let scaled = scale(x: size * 100%, y: size * if flip { -100% } else { 100% }, origin: top + left, body)
  rotate(turn, origin: top + left, scaled)
})

#let through(points) = (curve.move(point(points.first())), ..points.slice(1).map(p => curve.line(point(p))))
#let trace(points, stroke) = draw(curve(stroke: stroke, ..through(points)))
#let shape(points, fill, stroke: none) = draw(curve(fill: fill, stroke: stroke, ..through(points), curve.close()))
#let lines(paths, stroke) = draw(curve(stroke: stroke, ..paths.map(through).flatten()))
#let bezier(..points) = curve.cubic(..points.pos().map(point))

#let disc(x, y, radius, fill, stroke: none) = at(x - radius, y - radius, circle(radius: radius * 1pt, fill: fill, stroke: stroke))
#let panel(x, y, width, height, fill, stroke: none, radius: 0) = at(x, y, rect(
  width: width * 1pt, height: height * 1pt, fill: fill, stroke: stroke, radius: radius * 1pt,
))

// Text centred on x, with its top at y.
#let caption(x, y, body) = at(x - 160, y, box(width: 320pt, align(center, body)))
