//! A loopback proxy that spoils one reply in ten, after the server has acted on its request.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub replies: u32,
    pub dropped: u32,
    pub delayed: u32,
    pub cut: u32,
    /// Turns that the server has let a player finish.
    pub turns: u32,
    /// Commands that it has refused.
    pub refused: u32,
}

pub struct Shared {
    /// None while the server is down, since its port may then go to anyone.
    pub server: Option<SocketAddr>,
    pub traffic: Traffic,
    chance: StdRng,
}

#[derive(Clone)]
pub struct Proxy {
    pub address: SocketAddr,
    longest_delay: Duration,
    shared: Arc<Mutex<Shared>>,
}

impl Proxy {
    pub fn start(server: SocketAddr, longest_delay: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (traffic, chance) = (Traffic::default(), StdRng::seed_from_u64(1));
        let shared = Arc::new(Mutex::new(Shared { server: Some(server), traffic, chance }));
        let proxy = Self { address: listener.local_addr().unwrap(), longest_delay, shared };
        let accepting = proxy.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let proxy = accepting.clone();
                thread::spawn(move || proxy.relay(client));
            }
        });
        proxy
    }

    pub fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap()
    }

    fn relay(&self, client: TcpStream) -> io::Result<()> {
        let server = self.shared().server.ok_or(io::ErrorKind::NotConnected)?;
        let server = TcpStream::connect(server)?;
        let (mut client, mut server) = (BufReader::new(client), BufReader::new(server));
        loop {
            let request = message(&mut client)?;
            server.get_mut().write_all(request.as_bytes())?;
            let reply = message(&mut server)?;

            let mut guard = self.shared();
            let Shared { traffic, chance, .. } = &mut *guard;
            let (fate, share) = (chance.random_range(0..30), chance.random_range(0.0..1.0));
            traffic.replies += 1;
            traffic.turns += u32::from(request.contains("<finishTurn") && reply.contains("<ok"));
            traffic.refused += u32::from(reply.contains("<error>"));
            let counts = [&mut traffic.dropped, &mut traffic.cut, &mut traffic.delayed];
            counts.into_iter().nth(fate).into_iter().for_each(|count| *count += 1);
            drop(guard);

            let cut = &reply.as_bytes()[..(reply.len() as f64 * share) as usize];
            match fate {
                // Half of the dropped replies close the connection, and half leave it silent.
                0 if share < 0.5 => return Ok(()),
                0 => return client.read_to_end(&mut Vec::new()).map(drop),
                1 => return client.get_mut().write_all(cut),
                2 => thread::sleep(self.longest_delay.mul_f64(share)),
                _ => {}
            }
            client.get_mut().write_all(reply.as_bytes())?;
        }
    }
}

/// One whole request or reply.
fn message(stream: &mut impl BufRead) -> io::Result<String> {
    let mut text = String::new();
    while !text.ends_with("\r\n\r\n") {
        if stream.read_line(&mut text)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let head = text.to_ascii_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    stream.read_exact(&mut body)?;
    Ok(text + &String::from_utf8_lossy(&body))
}
