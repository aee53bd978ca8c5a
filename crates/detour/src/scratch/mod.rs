//! Working memory that searches reuse from call to call.

mod marks;
mod open_list;

pub(crate) use marks::Marks;
pub(crate) use open_list::OpenList;
