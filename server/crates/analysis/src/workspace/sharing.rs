//! Shares work among all cores, the caller's too, while the caller uses the results as they come.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

/// Small enough that the last batch keeps nobody waiting, and large enough that handing them over costs little.
pub fn batch_size(items: usize) -> usize {
    (items / 256).clamp(1, 64)
}

/// Gives `take` the results in batches, each with the position of its first item. They come in no fixed order.
///
/// When none is ready, this thread works on the next batch, so what `take` does comes first. With fewer than `least`
/// items, no other thread is woken.
pub fn share<Item: Sync, Done: Send, Outcome>(
    items: &[Item],
    least: usize,
    work: impl Fn(&Item) -> Done + Sync,
    take: impl FnOnce(&mut dyn Iterator<Item = (usize, Vec<Done>)>) -> Outcome,
) -> Outcome {
    let (size, next) = (batch_size(items.len()), AtomicUsize::new(0));
    let work_on_next = || {
        let first = next.fetch_add(size, Ordering::Relaxed);
        let batch = items.get(first..)?.chunks(size).next()?;
        Some(catch_unwind(AssertUnwindSafe(|| (first, batch.iter().map(&work).collect()))))
    };

    let (sender, by_others) = mpsc::channel();
    let mut panic = None;
    let mut batches = (0..items.len().div_ceil(size)).map_while(|_| {
        let batch = by_others.try_recv().ok().or_else(work_on_next).or_else(|| by_others.recv().ok())?;
        batch.map_err(|cause| panic = Some(cause)).ok()
    });

    let outcome = match items.len() < least {
        true => take(&mut batches),
        false => rayon::in_place_scope(|scope| {
            for _ in 1..rayon::current_num_threads() {
                scope.spawn(|_| std::iter::from_fn(work_on_next).for_each(|batch| _ = sender.send(batch)));
            }
            take(&mut batches)
        }),
    };

    // Only now, since `take` may catch panics of its own.
    panic.map_or(outcome, |cause| resume_unwind(cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_is_worked_on_once() {
        for count in [0, 1, 5, 513, 20_001] {
            let items = Vec::from_iter(0..count);
            let mut batches = share(&items, 2, |item| *item, |batches| Vec::from_iter(batches));
            batches.sort();

            assert!(batches.iter().all(|(first, done)| done[0] == *first));
            assert_eq!(Vec::from_iter(batches.into_iter().flat_map(|(_, done)| done)), items);
        }
    }

    #[test]
    #[should_panic(expected = "as the test asks")]
    fn a_panic_on_any_thread_reaches_the_caller_past_what_takes_the_results() {
        let items = Vec::from_iter(0..10_000);
        let work = |&item: &usize| assert!(item != 5000, "as the test asks");
        share(&items, 2, work, |batches| catch_unwind(AssertUnwindSafe(|| batches.count())).is_ok());
    }
}
