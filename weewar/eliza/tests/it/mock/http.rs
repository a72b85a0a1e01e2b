//! Just enough HTTP for the mock.

use std::io::{BufRead, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use tempi_eliza::wire::{Command, NewGame, Request};

/// A request as the mock heard it.
#[derive(Clone, Debug)]
pub struct Heard {
    pub account: String,
    pub token: String,
    /// The path before `/api1/`.
    pub folder: String,
    /// The path after `/api1/`.
    pub route: String,
    pub request: Option<Request>,
    pub new_game: Option<NewGame>,
}

impl Heard {
    pub fn read(stream: &mut impl BufRead) -> Option<Self> {
        let lines = stream.by_ref().lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let (folder, route) = head.first()?.split(' ').nth(1)?.split_once("/api1/")?;
        let (folder, route) = (folder.to_owned(), route.to_owned());
        let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
        let login = BASE64_STANDARD.decode(header("authorization: Basic ")?).ok()?;
        let (account, token) = str::from_utf8(&login).ok()?.split_once(':')?;
        let mut body = vec![0; header("content-length: ").map_or(0, |it| it.parse().unwrap())];
        stream.read_exact(&mut body).ok()?;
        let request = (route == "eliza").then(|| Request::parse(&body).unwrap());
        let new_game = (route == "games").then(|| NewGame::parse(&body).unwrap());
        Some(Self {
            account: account.into(),
            token: token.into(),
            folder,
            route,
            request,
            new_game,
        })
    }

    pub fn command(&self) -> Option<&Command> {
        self.request.as_ref().map(|request| &request.command)
    }
}

/// `status` may be followed by header lines. Only the first `sent` bytes of the body are written.
pub fn write(stream: &mut impl Write, status: &str, body: &[u8], sent: usize) {
    let head = format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n", body.len());
    let _ = stream.write_all(&[head.as_bytes(), &body[..sent]].concat());
    let _ = stream.flush();
}
