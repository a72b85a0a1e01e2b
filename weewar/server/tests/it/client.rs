//! A bare HTTP client on one connection, so that every byte sent is the test's own.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};

use base64::prelude::{BASE64_STANDARD, Engine};

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    /// In lower case.
    pub head: String,
    /// The name and value of the cookie that it sets.
    pub cookie: Option<String>,
    pub location: Option<String>,
    pub etag: Option<String>,
    pub body: String,
}

pub struct Client {
    stream: BufReader<TcpStream>,
    headers: String,
}

impl Client {
    pub fn new(address: SocketAddr, login: Option<(&str, &str)>) -> Self {
        let mut headers = format!("Host: {address}\r\n");
        if let Some((name, token)) = login {
            let pair = BASE64_STANDARD.encode(format!("{name}:{token}"));
            headers += &format!("Authorization: Basic {pair}\r\n");
        }
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream: BufReader::new(stream), headers }
    }

    /// Sends bytes and reads one response, which may be `100 Continue`.
    pub fn exchange(&mut self, bytes: &[u8]) -> io::Result<Response> {
        self.stream.get_mut().write_all(bytes)?;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if self.stream.read_line(&mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let cookie = head.lines().find_map(|line| line.strip_prefix("Set-Cookie: "));
        let cookie = cookie.and_then(|line| line.split(';').next()).map(str::to_owned);
        let [location, etag] = ["Location: ", "Etag: "]
            .map(|name| head.lines().find_map(|line| line.strip_prefix(name)).map(str::to_owned));
        head.make_ascii_lowercase();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        self.stream.read_exact(&mut body)?;
        Ok(Response {
            status: head[9..12].parse().unwrap(),
            head,
            cookie,
            location,
            etag,
            body: String::from_utf8(body).unwrap(),
        })
    }

    pub fn request(&mut self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Response {
        let (headers, length) = (&self.headers, body.as_ref().len());
        let head = format!("{method} {path} HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n");
        self.exchange(&[head.as_bytes(), body.as_ref()].concat()).unwrap()
    }

    /// Posts an ELIZA command and gives the reply.
    pub fn send(&mut self, game: u32, command: &str) -> String {
        let response = self.request(
            "POST",
            "/api1/eliza",
            format!("<weewar game='{game}'>{command}</weewar>"),
        );
        assert_eq!(response.status, 200, "{response:?}");
        response.body
    }
}
