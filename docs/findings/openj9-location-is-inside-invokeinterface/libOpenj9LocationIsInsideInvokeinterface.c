#include <jvmti.h>
#include <stdio.h>

static jvmtiEnv *jvmti;

JNIEXPORT jlong JNICALL Java_Main_locationAt(JNIEnv *jni, jclass type, jint depth) {
  jvmtiFrameInfo frame;
  jint count;
  (*jvmti)->GetStackTrace(jvmti, NULL, depth, 1, &frame, &count);
  printf("GetStackTrace gives %d\n", (int)frame.location);
  fflush(stdout);
  (*jvmti)->GetFrameLocation(jvmti, NULL, depth, &frame.method, &frame.location);
  return frame.location;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
}
