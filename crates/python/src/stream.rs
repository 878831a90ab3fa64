//! A long text that the library writes, as an iterator of its pieces.

use std::io::{self, BufWriter, Write};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use pyo3::prelude::*;
use zermelo::{Error, Resources, Stop};

use crate::args::checked;
use crate::rules::{Raised, unless_raised};
use crate::run::{STACK_BYTES, bad_input, receive};

const PIECE_BYTES: usize = 1 << 18;

enum Message {
    Piece(Vec<u8>),
    End(Result<(), Error>),
}

/// The writer waits while a piece is unread, and stops when the iterator is dropped.
#[pyclass(frozen)]
pub struct Stream {
    raised: Option<Raised>,
    messages: Mutex<Receiver<Message>>,
    stop: Stop,
}

struct Pieces(SyncSender<Message>);

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(Message::Piece(bytes.into())).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream {
    pub fn start<W>(resources: Resources, raised: Option<Raised>, write: W) -> PyResult<Stream>
    where
        W: FnOnce(&Resources, &mut dyn Write) -> Result<(), Error> + Send + 'static,
    {
        let (stop, (sender, receiver)) = (resources.stop.clone(), sync_channel(0));
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let mut output = BufWriter::with_capacity(PIECE_BYTES, Pieces(sender.clone()));
            let result = write(&resources, &mut output);
            // These fail only if nobody is reading.
            let _ = output.flush();
            let _ = sender.send(Message::End(result));
        })?;
        Ok(Stream { raised, messages: Mutex::new(receiver), stop })
    }
}

#[pymethods]
impl Stream {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Vec<u8>>> {
        let message = receive(py, &self.messages).inspect_err(|_| self.stop.request())?;
        let piece = match message {
            Some(Message::Piece(bytes)) => Ok(Some(bytes)),
            Some(Message::End(result)) => checked(result).map(|()| None),
            None => Err(bad_input("the text has ended")),
        };
        unless_raised(py, self.raised.as_ref(), piece)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.stop.request();
    }
}
