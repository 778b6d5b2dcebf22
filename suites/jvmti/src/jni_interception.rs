//! jni interception
