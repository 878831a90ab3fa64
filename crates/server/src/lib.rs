//! The local page and its server.
//!
//! `routes` takes a `questions::Question` from the page, `jobs` finds it a `worker` to run on,
//! and the library answers it. The page itself is in `crates/server/page`.

mod around;
mod assets;
mod design;
mod explorer;
mod gallery;
mod games;
mod jobs;
mod options;
mod play;
mod questions;
mod routes;
mod tools;
mod toyola;
mod verdicts;
mod views;
mod worker;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fmt, io};

use jobs::Jobs;
use serde::Deserialize;
use zermelo_core::Context;
use zermelo_engine::{Error, ErrorKind, Resources};

const USUAL_PORT: u16 = 1913;
const MIN_MEMORY: u64 = 64 << 20;

/// How often the server looks for a stop, and for jobs that nobody awaits.
const TICK: Duration = Duration::from_millis(100);

/// How to serve the page.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ServeOptions {
    /// The port on 127.0.0.1, or 0 for any free one. The default is 1913, or else any free one.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub port: Option<u16>,
    /// Folders of stored networks and libraries, or certificates. Each is used for its own game.
    /// The flag may be repeated.
    #[cfg_attr(feature = "clap", arg(long = "library", value_name = "DIR"))]
    #[serde(skip)]
    pub libraries: Vec<PathBuf>,
}

/// The server of the page. It listens on 127.0.0.1 only, and reads no file that a request names.
///
/// ```
/// use zermelo::{Resources, ServeOptions, Server};
///
/// let (mut options, resources) = (ServeOptions::default(), Resources::default());
/// options.port = Some(0);
/// let server = Server::bind(&options, &resources)?;
/// assert!(server.address().ip().is_loopback());
/// let running = std::thread::spawn(|| server.run());
/// resources.stop.request();
/// running.join().unwrap()?;
/// # Ok::<(), zermelo::Error>(())
/// ```
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    libraries: Vec<PathBuf>,
    resources: Resources,
    context: Context,
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn failed(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("can't serve the page: {error}"))
}

impl Server {
    /// Takes the port. All the server's jobs together will keep within `resources`.
    pub fn bind(options: &ServeOptions, resources: &Resources) -> Result<Server, Error> {
        if resources.memory.is_some_and(|memory| memory < MIN_MEMORY) {
            let message = format!("the page needs at least {}M of memory", MIN_MEMORY >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let (resources, context) = (resources.clone(), resources.context()?);
        for folder in &options.libraries {
            zermelo_engine::internal::game_of_library(folder)?;
        }
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match options.port {
            Some(port) => listen(port).map_err(|error| {
                let message = format!("can't listen on port {port}: {error}; try another port");
                Error::new(ErrorKind::Io, message)
            })?,
            None => listen(USUAL_PORT).or_else(|_| listen(0)).map_err(failed)?,
        };
        let address = listener.local_addr().map_err(failed)?;
        Ok(Server { listener, address, libraries: options.libraries.clone(), resources, context })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves the page until the resources' [`stop`](Resources::stop) is requested.
    pub fn run(self) -> Result<(), Error> {
        let jobs = Arc::new(Jobs::new(&self.context, self.libraries).map_err(failed)?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let serving = runtime.map_err(failed)?.block_on(async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let router = routes::router(Arc::clone(&jobs), self.address.port());
            tokio::spawn(axum::serve(listener, router).into_future());
            while !self.resources.stop.is_requested() {
                tokio::time::sleep(TICK).await;
                jobs.drop_forgotten();
            }
            Ok(())
        });
        serving.map_err(failed)
    }
}
