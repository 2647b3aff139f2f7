//! Ways of damaging a file.

use fastrand::Rng;

pub const NUMBERS: [&str; 12] = [
    "0",
    "-1",
    "1",
    "0.5",
    "1e-30",
    "1e30",
    "-1e30",
    "1e999",
    "65536",
    "4294967295",
    "99999",
    "9223372036854775807",
];
const ODDITIES: [&str; 10] = ["é", "页", "😀", "\r", "\0", "\\", "\"", "\u{feff}", "[[", "-"];

/// Whole words and numbers are moved about, so that many mutants still load.
pub fn text(random: &mut Rng, clean: &str) -> String {
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let is_joined = |a: &u8, b: &u8| in_word(*a) && in_word(*b);
    let words: Vec<&str> =
        clean.as_bytes().chunk_by(is_joined).map(|it| str::from_utf8(it).unwrap()).collect();
    let is_number = |at: &usize| words[*at].starts_with(|it: char| it.is_ascii_digit());
    let numbers: Vec<usize> = (0..words.len()).filter(is_number).collect();
    let mut mutant = words.clone();
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..words.len()), words[random.usize(..words.len())]);
        match random.usize(..16) {
            0 => mutant[at..].fill(""),
            1 => mutant[at] = "",
            2 => mutant[at] = random.choice(ODDITIES).unwrap(),
            3 => mutant[at] = other,
            4 => mutant.swap(at, random.usize(..words.len())),
            5..8 => {
                let line = mutant[at..].iter_mut().skip_while(|word| **word != "\n").skip(1);
                line.take_while(|word| **word != "\n").for_each(|word| *word = "");
            }
            _ => mutant[*random.choice(&numbers).unwrap()] = random.choice(NUMBERS).unwrap(),
        }
    }
    mutant.concat()
}

/// Most damage goes near the start, where formats say how large things are.
pub fn bytes(random: &mut Rng, clean: &[u8]) -> Vec<u8> {
    let mut mutant = clean.to_vec();
    for _ in 0..random.usize(1..4) {
        let reach = if random.bool() { mutant.len().min(128) } else { mutant.len() };
        let (at, length) = (random.usize(..reach), random.usize(1..5));
        let end = mutant.len().min(at + length);
        match random.usize(..8) {
            0 => mutant.truncate(at + 1),
            1 => drop(mutant.splice(at..end, [random.u8(..)])),
            2 => mutant[at..end].fill(0),
            3 => mutant[at..end].fill(0xff),
            4 => mutant[at] = random.u8(..),
            _ => mutant[at] ^= 1 << random.u8(..8),
        }
    }
    mutant
}

/// By words, half the time, if it is text.
pub fn file(random: &mut Rng, clean: &[u8]) -> Vec<u8> {
    match str::from_utf8(clean) {
        Ok(clean) if random.bool() => text(random, clean).into(),
        _ => bytes(random, clean),
    }
}
