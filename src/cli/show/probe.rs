//! Asking the terminal what it can show. Its own answers hold over SSH too, where its environment variables are lost.

use super::protocols::Protocol;

pub struct Screen {
    pub protocol: Protocol,
    /// In letters.
    pub columns: u32,
    pub rows: u32,
    /// A letter's width and height in pixels.
    pub letter: (u32, u32),
}

impl Default for Screen {
    fn default() -> Self {
        Self { protocol: Protocol::Blocks, columns: 80, rows: 24, letter: (8, 16) }
    }
}

#[cfg(not(unix))]
pub fn screen(_asks: bool) -> Screen {
    Screen::default()
}

/// Unless it `asks`, it only measures. It is the default if standard output is no terminal.
#[cfg(unix)]
pub fn screen(asks: bool) -> Screen {
    let Ok(size) = rustix::termios::tcgetwinsize(std::io::stdout()) else { return Screen::default() };
    let replies = asks.then(|| crate::cli::interrupt::shielded(ask).ok()).flatten().unwrap_or_default();
    // The numbers of the reply that has this start and this end.
    let numbers = |start: &str, end: char| -> Vec<u32> {
        let reply = replies.split('\x1b').find_map(|reply| reply.strip_prefix(start)?.strip_suffix(end));
        reply
            .into_iter()
            .flat_map(|reply| reply.split(';'))
            .filter_map(|number| number.parse().ok())
            .collect()
    };
    let protocol = match numbers("[?", 'c').iter().skip(1).any(|&feature| feature == 4) {
        _ if replies.contains("_Gi=31;OK") => Protocol::Kitty,
        true => Protocol::Sixel,
        false => Protocol::Blocks,
    };
    let [columns, rows, width, height] =
        [size.ws_col, size.ws_row, size.ws_xpixel, size.ws_ypixel].map(u32::from);
    let letter = match numbers("[6;", 't')[..] {
        _ if columns == 0 || rows == 0 => return Screen { protocol, ..Screen::default() },
        _ if width >= columns && height >= rows => (width / columns, height / rows),
        [height @ 1..1000, width @ 1..1000] => (width, height),
        _ => Screen::default().letter,
    };
    Screen { protocol, columns, rows, letter }
}

/// Asks about kitty's protocol, a letter's size and the terminal's features. Every terminal answers the last.
#[cfg(unix)]
fn ask() -> std::io::Result<String> {
    use std::io::{Read, Write};

    use rustix::termios::{OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

    const TENTHS_OF_A_SECOND: u8 = 10;
    let mut terminal = std::fs::File::options().read(true).write(true).open("/dev/tty")?;
    let before = tcgetattr(&terminal)?;
    let mut raw = before.clone();
    raw.make_raw();
    (raw.special_codes[SpecialCodeIndex::VMIN], raw.special_codes[SpecialCodeIndex::VTIME]) =
        (0, TENTHS_OF_A_SECOND);
    tcsetattr(&terminal, OptionalActions::Now, &raw)?;
    let (mut replies, mut byte) = (String::new(), [0]);
    // A terminal that does not know the first question may print it, so the line is cleared.
    let asked = terminal.write_all(b"\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\r\x1b[K\x1b[16t\x1b[c");
    let is_whole =
        |replies: &str| replies.len() > 1024 || (replies.ends_with('c') && replies.contains("\x1b[?"));
    while asked.is_ok() && !is_whole(&replies) && terminal.read(&mut byte).is_ok_and(|count| count == 1) {
        replies.push(byte[0].into());
    }
    tcsetattr(&terminal, OptionalActions::Now, &before)?;
    Ok(replies)
}
