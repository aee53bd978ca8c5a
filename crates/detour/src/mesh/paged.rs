//! A vector in shared pages: a clone copies one pointer, and a write after it copies one page
//! and the short list of pages.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

const PAGE: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Paged<T> {
    pages: Arc<Vec<Arc<Vec<T>>>>,
    len: usize,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { pages: Arc::default(), len: 0 }
    }
}

impl<T: Clone> Paged<T> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        self.pages.get(index / PAGE)?.get(index % PAGE)
    }

    pub(crate) fn push(&mut self, value: T) {
        let pages = Arc::make_mut(&mut self.pages);
        if pages.len() * PAGE == self.len {
            pages.push(Arc::default());
        }
        Arc::make_mut(&mut pages[self.len / PAGE]).push(value);
        self.len += 1;
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        let pages = Arc::make_mut(&mut self.pages);
        pages.shrink_to_fit();
        if let Some(last) = pages.last_mut() {
            Arc::make_mut(last).shrink_to_fit();
        }
    }

    /// The indices, of this or of another, in the pages that the two do not share.
    pub(crate) fn unshared_indices(&self, other: &Self) -> impl Iterator<Item = usize> {
        let len = if Arc::ptr_eq(&self.pages, &other.pages) { 0 } else { self.len.max(other.len) };
        let address = |paged: &Self, page: usize| paged.pages.get(page).map(Arc::as_ptr);
        let pages = (0..len.div_ceil(PAGE))
            .filter(move |&page| address(self, page) != address(other, page));
        pages.flat_map(|page| page * PAGE..(page + 1) * PAGE)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.pages.iter().flat_map(|page| page.iter())
    }
}

impl<T: Clone> From<Vec<T>> for Paged<T> {
    fn from(values: Vec<T>) -> Self {
        let pages = values.chunks(PAGE).map(|page| Arc::new(page.to_vec())).collect();
        Self { pages: Arc::new(pages), len: values.len() }
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for Paged<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        let page = &mut Arc::make_mut(&mut self.pages)[index / PAGE];
        &mut Arc::make_mut(page)[index % PAGE]
    }
}
