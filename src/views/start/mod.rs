//! The chapter "Start here".

pub mod cavity_field;
pub mod cobweb;
pub mod frustration;
pub mod spins;
pub mod watching;
