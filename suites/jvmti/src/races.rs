//! Each function keeps its promises while the JVM goes through a transition.

mod classes;
mod events;
mod heap;
mod redefinition;
mod sampling;
mod stacks;
mod states;
mod suspension;
