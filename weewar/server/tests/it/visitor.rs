//! The site's routes, asked for without a browser.

use std::collections::BTreeMap;

use serde_json::Value;
use tempi_server::Server;

use crate::client::{Client, Response};
use crate::harness::Hosted;

pub struct Visitor {
    client: Client,
    headers: BTreeMap<&'static str, String>,
}

impl Visitor {
    pub fn new(hosted: &Hosted) -> Self {
        Self::at(hosted.server.as_ref().unwrap())
    }

    pub fn at(server: &Server) -> Self {
        let address = server.address();
        Self { client: Client::new(address, None), headers: [("Host", address.to_string())].into() }
    }

    pub fn with(mut self, header: &'static str, value: &str) -> Self {
        self.headers.insert(header, value.into());
        self
    }

    /// Sends a request, and keeps any cookie that it is given.
    pub fn send(&mut self, line: &str, media_type: &str, body: &str) -> Response {
        let headers: String =
            self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let length = body.len();
        let request = format!(
            "{line} HTTP/1.1\r\n{headers}Content-Type: {media_type}\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        let response = self.client.exchange(request.as_bytes()).unwrap();
        if let Some(cookie) = &response.cookie {
            self.headers.insert("Cookie", cookie.clone());
        }
        response
    }

    pub fn get(&mut self, path: &str) -> Response {
        self.send(&format!("GET {path}"), "text/plain", "")
    }

    pub fn form(&mut self, path: &str, fields: &str) -> Response {
        self.send(&format!("POST {path}"), "application/x-www-form-urlencoded", fields)
    }

    pub fn post(&mut self, path: &str, body: Value) -> (u16, Value) {
        let response = self.send(&format!("POST {path}"), "application/json", &body.to_string());
        (response.status, serde_json::from_str(&response.body).unwrap())
    }

    pub fn sign_up(&mut self, name: &str) -> Response {
        self.form("/signup", &format!("name={name}&password=password"))
    }

    pub fn is_logged_in(&mut self) -> bool {
        self.get("/account").status == 200
    }

    pub fn cookie(&self) -> String {
        self.headers["Cookie"].clone()
    }
}

pub fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}
