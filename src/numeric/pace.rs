//! Cooperative slicing. Heavy functions are `async` only so that they can pause: a worker polls
//! them for a while, listens for a cancel, and polls again. Pausing never changes a result.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Work between two pauses, in rough nanoseconds.
const SLICE: usize = 2_000_000;

thread_local! {
    static SPENT: Cell<usize> = const { Cell::new(0) };
}

/// Hears the fraction of a job that is done, from 0 to 1.
pub type Progress<'a> = &'a dyn Fn(f64);

/// Accounts for about `nanoseconds` of work, and pauses once a slice is used up.
pub async fn yield_if_due(nanoseconds: usize) {
    SPENT.set(SPENT.get().saturating_add(nanoseconds));
    poll_fn(|_| {
        if SPENT.get() < SLICE {
            return Poll::Ready(());
        }
        SPENT.set(0);
        Poll::Pending
    })
    .await;
}

/// Runs `work` up to its next pause.
pub fn advance<F: Future + ?Sized>(work: Pin<&mut F>) -> Poll<F::Output> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs `work` to its end.
pub fn finish<F: Future>(work: F) -> F::Output {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(output) = advance(work.as_mut()) {
            return output;
        }
    }
}
