//! Lists that a thread keeps from one small world for the next, since allocating them takes as long as a round.

use std::any::{Any, TypeId};
use std::cell::RefCell;

/// The largest list that is kept. A world with larger lists does not notice allocating them.
const MOST_BYTES: usize = 1 << 16;

thread_local! {
    /// At most one list of each type. Its `TypeId` is stored, because getting it from the box takes a virtual call.
    static SPARES: RefCell<Vec<(TypeId, Box<dyn Any>)>> = const { RefCell::new(Vec::new()) };
}

fn swap<T: 'static>(items: &mut Vec<T>) {
    // A thread that is ending keeps nothing.
    _ = SPARES.try_with(|spares| {
        let (mut spares, wanted) = (spares.borrow_mut(), TypeId::of::<T>());
        match spares.iter_mut().find(|(own, _)| *own == wanted).and_then(|(_, spare)| spare.downcast_mut()) {
            Some(spare) => std::mem::swap(spare, items),
            None => spares.push((wanted, Box::new(std::mem::take(items)))),
        }
    });
}

/// The list that was kept last, with what it held, or else a new one.
pub(crate) fn take<T: 'static>() -> Vec<T> {
    let mut items = Vec::new();
    swap(&mut items);
    items
}

pub(super) fn take_empty<T: 'static>() -> Vec<T> {
    let mut items = take();
    items.clear();
    items
}

/// Keeps a list that is about to be dropped, if it is small.
pub(crate) fn keep<T: 'static>(items: &mut Vec<T>) {
    if (1..=MOST_BYTES).contains(&(items.capacity() * size_of::<T>())) {
        swap(items);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_list_comes_back_once_and_a_large_one_never() {
        keep(&mut vec![7i8]);
        keep(&mut vec![8i16]);
        keep(&mut vec![9i8; MOST_BYTES + 1]);
        assert_eq!((take::<i8>(), take::<i8>(), take::<i16>()), (vec![7], vec![], vec![8]));
    }
}
