//! Chronicles and the plain searches.

mod chance;
