//! A webhook on loopback, whose every answer the test gives.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

pub const SECRET: &str = "secret-topic";

pub struct Endpoint {
    pub url: String,
    posts: Receiver<Post>,
}

/// A request that has yet to be answered.
pub struct Post {
    pub headers: HashMap<String, String>,
    pub body: String,
    stream: TcpStream,
}

impl Endpoint {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/{SECRET}", listener.local_addr().unwrap());
        let (sender, posts) = mpsc::channel();
        std::thread::spawn(move || {
            listener.incoming().try_for_each(|stream| sender.send(Post::read(stream.unwrap())).ok())
        });
        Self { url, posts }
    }

    #[track_caller]
    pub fn next(&self) -> Post {
        self.posts.recv_timeout(Duration::from_secs(60)).unwrap()
    }

    /// Accepts the next message, which is JSON, and gives its TODOs' ids.
    #[track_caller]
    pub fn accept(&self) -> Vec<String> {
        let message: Value = serde_json::from_str(&self.next().answer("200 OK").body).unwrap();
        let rows = message["needs_you"].as_array().unwrap().iter();
        rows.map(|row| row["id"].as_str().unwrap().to_owned()).collect()
    }

    pub fn is_silent(&self) -> bool {
        self.posts.try_recv().is_err()
    }
}

impl Post {
    fn read(stream: TcpStream) -> Self {
        let mut reader = BufReader::new(&stream);
        let lines = (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let header = |line: String| {
            line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        };
        let headers: HashMap<_, _> = lines.filter_map(header).collect();
        let mut body = vec![0; headers["content-length"].parse().unwrap()];
        reader.read_exact(&mut body).unwrap();
        Self { headers, body: String::from_utf8(body).unwrap(), stream }
    }

    /// `status` may be followed by headers. The body repeats the secret, as some servers' do.
    pub fn answer(mut self, status: &str) -> Self {
        let length = SECRET.len();
        let reply = format!("HTTP/1.1 {status}\r\ncontent-length: {length}\r\n\r\n{SECRET}");
        self.stream.write_all(reply.as_bytes()).unwrap();
        self
    }
}
