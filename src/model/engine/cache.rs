//! Hints to the processor's cache. They change no result.

/// Data of fewer bytes than this stays in the cache without prefetching.
pub(super) const CACHED: usize = 1 << 20;

/// The initial capacity of a list by slot, so that a small world does not spend its time growing it.
pub(super) const FIRST_ROOM: usize = 128;

/// Starts fetching an item that will soon be used, if there is such an item.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: u32) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 has the instruction, and it faults on no address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index as usize).cast()) };
    }
    // Stable Rust has no such hint elsewhere. Reads in a row overlap too, though play then waits for them.
    #[cfg(not(target_arch = "x86_64"))]
    if let Some(item) = items.get(index as usize) {
        // SAFETY: the byte is inside `item`, and may be padding.
        unsafe { std::ptr::from_ref(item).cast::<std::mem::MaybeUninit<u8>>().read_volatile() };
    }
}

/// Makes room for `length` elements that will be used in random order.
///
/// Past a few megabytes, finding the page costs more than fetching the data, so this asks for huge pages.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, length: usize) {
    if length > items.capacity() {
        grow(items, length);
    }
}

#[cold]
fn grow<T>(items: &mut Vec<T>, length: usize) {
    items.reserve(length.max(FIRST_ROOM) - items.len());
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let (start, bytes) = (items.as_mut_ptr().cast::<u8>(), items.capacity() * size_of::<T>());
        let skipped = start.align_offset(HUGE_PAGE);
        if let Some(bytes) = bytes.checked_sub(skipped).filter(|&bytes| bytes >= HUGE_PAGE) {
            // SAFETY: the range lies inside the vector's allocation, and this advice keeps its contents.
            unsafe {
                libc::madvise(start.add(skipped).cast(), bytes / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE)
            };
        }
    }
}
