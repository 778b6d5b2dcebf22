//! jni table
