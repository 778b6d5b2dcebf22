//! Collections, allocation and the beans keep their promises while the JVM goes through a
//! transition.

mod beans;
mod collections;
