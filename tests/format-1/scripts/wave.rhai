// A wave that runs across a wall of pages, from corner to corner.

let period = param("period", 4.0, 1, 12);
let lift = param("lift", 0.55, 0, 1);

let wall = sheet("wall");
let columns = ceiling(sqrt(wall.count));
let swell = |t| lift * sin(PI() * t) ** 4;

wall.wave("progress", swell, period, |page| (page % columns + floor(page / columns)) / columns / 2);
