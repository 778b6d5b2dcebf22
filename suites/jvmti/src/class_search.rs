//! class search
