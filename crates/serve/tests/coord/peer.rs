//! The other end of a connection, written from the protocol's description.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use pathozero_rules::{Action, Position};

pub const QUERY: u8 = 255;
pub const SAVE: u8 = 254;
pub const RETURN: u8 = 253;
pub const CLEAR: u8 = 252;

pub fn byte(action: Action) -> u8 {
    action.number() + if let Action::Panel(_) = action { 64 } else { 0 }
}

/// The bytes for cells that are given by name.
pub fn bytes(cells: &str) -> Vec<u8> {
    Action::parse_list(cells).unwrap().into_iter().map(byte).collect()
}

pub fn frame(code: &str, position: &Position) -> Vec<u8> {
    code.bytes().chain(position.reference_tensor()).collect()
}

pub struct Peer(pub TcpStream);

impl Peer {
    pub fn new(stream: TcpStream) -> Self {
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(100))).unwrap();
        Self(stream)
    }

    pub fn connect(address: SocketAddr) -> Self {
        Self::new(TcpStream::connect(address).unwrap())
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.0.write_all(bytes).unwrap();
    }

    pub fn take(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.0.read_exact(&mut bytes).unwrap();
        bytes
    }

    pub fn frame(&mut self) -> (String, Vec<u8>) {
        read_frame(&mut self.0)
    }

    /// The tensor of a frame that must have this code.
    #[track_caller]
    pub fn expect(&mut self, code: &str) -> Vec<u8> {
        let (found, tensor) = self.frame();
        assert_eq!(found, code);
        tensor
    }

    /// The code that answers the last of these decisions.
    pub fn play(&mut self, cells: &str) -> String {
        let decisions = bytes(cells);
        self.send(&decisions);
        decisions.iter().fold(String::new(), |_, _| self.frame().0)
    }

    pub fn command(&mut self, command: u8) -> Vec<u8> {
        self.send(&[command]);
        read_list(&mut self.0)
    }
}

pub fn read_frame(stream: &mut impl Read) -> (String, Vec<u8>) {
    let mut frame = [0; 813];
    stream.read_exact(&mut frame).unwrap();
    (String::from_utf8_lossy(&frame[..4]).into(), frame[4..].into())
}

/// The actions of a list, in ascending order.
pub fn read_list(stream: &mut impl Read) -> Vec<u8> {
    let mut count = [0];
    stream.read_exact(&mut count).unwrap();
    let mut list = vec![0; usize::from(count[0]) + 4];
    stream.read_exact(&mut list).unwrap();
    assert_eq!(list.split_off(count[0].into()), b"Wx00");
    list.sort_unstable();
    list
}
