//! Where slow work runs, so that the server goes on answering.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::Semaphore;

/// Runs a limited number of jobs at once. The rest wait their turn.
#[derive(Debug)]
pub struct Workers(Arc<Semaphore>);

struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Workers {
    pub fn new(count: usize) -> Self {
        Self(Arc::new(Semaphore::new(count)))
    }

    /// The job's flag is set when this future is dropped, as it is when the client hangs up.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(Arc<AtomicBool>) -> T + Send + 'static,
    ) -> T {
        let place = Arc::clone(&self.0).acquire_owned().await.expect("it is never closed");
        let stop = Arc::new(AtomicBool::new(false));
        let _guard = StopOnDrop(Arc::clone(&stop));
        let work = tokio::task::spawn_blocking(move || {
            let _held_until_done = place;
            job(stop)
        });
        work.await.unwrap_or_else(|failure| std::panic::resume_unwind(failure.into_panic()))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    #[test]
    fn hanging_up_stops_a_job_and_frees_its_place() {
        let (sender, events) = mpsc::channel();
        let workers = Arc::new(Workers::new(1));
        let endless = move || async move {
            let job = move |stop: Arc<AtomicBool>| {
                sender.send("started").unwrap();
                while !stop.load(Ordering::Relaxed) {
                    std::thread::sleep(Duration::from_millis(1));
                }
                sender.send("stopped").unwrap();
            };
            workers.run(job).await;
        };
        let server = crate::web::Server::bind(0).unwrap();
        let address = server.address().unwrap();
        std::thread::spawn(|| server.serve(axum::Router::new().fallback(endless)));
        let ask = || {
            let mut client = std::net::TcpStream::connect(address).unwrap();
            client.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
            client
        };
        let next = || events.recv_timeout(Duration::from_mins(1)).unwrap();

        let first = ask();
        assert_eq!(next(), "started");
        let _second = ask();
        assert!(events.recv_timeout(Duration::from_millis(100)).is_err(), "it waits its turn");
        drop(first);
        assert_eq!([next(), next()], ["stopped", "started"]);
    }
}
