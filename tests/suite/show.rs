//! `rushlight show`. Each protocol is decoded as a terminal would decode it.

use base64::Engine;

use crate::support::folder::{Folder, text};
use crate::support::pixels::{decibels, pixels};

const INPUT: &str = "demo:gallery --size 80x45 --samples 1";

fn shown_and_rendered(protocol: &str) -> (String, Vec<[u8; 4]>) {
    let folder = Folder::new();
    folder.run(&format!("render {INPUT} -o a.png"), 0);
    (text(&folder.run(&format!("show {INPUT} --protocol {protocol}"), 0).stdout), folder.pixels("a.png"))
}

#[test]
fn kitty_gets_a_png_in_parts() {
    let (shown, expected) = shown_and_rendered("kitty");
    let parts: Vec<_> = shown
        .trim_end()
        .split_terminator("\x1b\\")
        .map(|part| part.strip_prefix("\x1b_G").unwrap().split_once(';').unwrap())
        .collect();
    assert!(
        parts[0].0 == "a=T,f=100,q=2,m=1" && parts[parts.len() - 1].0 == "m=0" && parts[0].1.len() == 4096
    );
    let png =
        base64::prelude::BASE64_STANDARD.decode(parts.iter().map(|part| part.1).collect::<String>()).unwrap();
    assert_eq!(pixels(&rushlight::Picture::from_file("a.png", &png).unwrap()), expected);
}

#[test]
fn sixel_has_the_picture_in_256_colours() {
    let (shown, expected) = shown_and_rendered("sixel");
    let mut rest = shown.strip_prefix("\x1bP0;1;0q\"1;1;80;45").unwrap().strip_suffix("\x1b\\\n").unwrap();
    let (mut palette, mut screen, mut colour, mut repeats, (mut x, mut y)) =
        ([[0; 4]; 256], vec![[0; 4]; 80 * 45], 0, 1, (0, 0));
    while let Some(letter) = rest.bytes().next() {
        let digits;
        (digits, rest) = rest[1..]
            .split_at(rest[1..].find(|letter: char| !letter.is_ascii_digit() && letter != ';').unwrap_or(0));
        match (letter, &digits.split(';').flat_map(str::parse).collect::<Vec<usize>>()[..]) {
            (b'#', &[index, 2, red, green, blue]) => {
                palette[index] = [red, green, blue, 100].map(|percent| (percent * 255 / 100) as u8)
            }
            (b'#', &[index]) => colour = index,
            (b'!', &[count]) => repeats = count,
            (b'$', []) => x = 0,
            (b'-', []) => (x, y) = (0, y + 6),
            (b'?'..=b'~', []) => {
                for row in (0..6).filter(|row| (letter - b'?') >> row & 1 == 1) {
                    screen[(y + row) * 80 + x..][..repeats].fill(palette[colour]);
                }
                (x, repeats) = (x + repeats, 1);
            }
            other => panic!("{other:?}"),
        }
    }
    assert!(screen.iter().all(|pixel| pixel[3] == 255) && decibels(&screen, &expected) > 32.0);
}

#[test]
fn half_blocks_have_two_pixels_each_and_are_what_a_pipe_gets() {
    let (shown, expected) = shown_and_rendered("blocks");
    for (row, line) in shown.lines().enumerate() {
        let styles = line
            .strip_suffix("\x1b[0m")
            .unwrap()
            .split("\x1b[")
            .skip(1)
            .map(|run| run.split_once('m').unwrap());
        let cells: Vec<_> =
            styles.flat_map(|(style, letters)| letters.chars().map(move |letter| (style, letter))).collect();
        for (x, cell) in cells.iter().enumerate() {
            let colour = |y: usize| {
                expected.get(y * 80 + x).map(|[red, green, blue, _]| format!("2;{red};{green};{blue}"))
            };
            let upper = colour(2 * row).unwrap();
            assert_eq!(
                *cell,
                (
                    &*colour(2 * row + 1)
                        .map_or(format!("0;38;{upper}"), |lower| format!("38;{upper};48;{lower}")),
                    '▀'
                )
            );
        }
        assert_eq!(cells.len(), 80);
    }
    let piped = text(&Folder::new().run("show demo:cube", 0).stdout);
    assert!(shown.lines().count() == 23 && piped.lines().count() == 22 && piped.contains('▀'));
}
