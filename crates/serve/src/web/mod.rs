//! The page in the browser, and the server behind it.
//!
//! The server keeps no game: each request brings the game so far. So a reload or a restart loses
//! nothing, and the page needs no rule of its own.

mod analysis;
mod board;
mod editor;
mod ending;
mod guard;
mod line;
mod models;
mod name;
mod page;
mod problem;
mod proof;
mod puzzles;
mod records;
mod report;
mod routes;
mod starts;
mod trace;
mod view;
mod workers;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

pub use models::Models;
pub use report::Reporter;

/// A server that listens on 127.0.0.1.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
}

impl Server {
    /// Port 0 takes any that is free.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener })
    }

    /// Where it listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until the process ends, with as many searches at once as rayon has threads.
    /// The seed decides the set-ups, and whatever a level does at random. A report is at `/report`.
    pub fn run(self, models: Models, seed: u64, reporter: Option<Reporter>) -> io::Result<()> {
        let mut router = routes::api(models, seed, reporter.is_some());
        if let Some(reporter) = reporter {
            router = router.route("/report", report::route(reporter));
        }
        self.serve(router.fallback(page::file))
    }

    fn serve(self, router: axum::Router) -> io::Result<()> {
        let router = guard::protect(router);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await
        })
    }
}
