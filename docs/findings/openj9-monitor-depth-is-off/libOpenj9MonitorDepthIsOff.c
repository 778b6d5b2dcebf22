#include <jvmti.h>
#include <stdio.h>

static jvmtiEnv *jvmti;

JNIEXPORT jstring JNICALL Java_Main_ownerOfMonitor(JNIEnv *jni, jclass type) {
  jint count;
  jvmtiMonitorStackDepthInfo *monitors;
  jvmtiFrameInfo frames[32];
  char *name;
  (*jvmti)->GetOwnedMonitorStackDepthInfo(jvmti, NULL, &count, &monitors);
  (*jvmti)->GetStackTrace(jvmti, NULL, 0, 32, frames, &count);
  for (jint depth = 0; depth < count; depth++) {
    (*jvmti)->GetMethodName(jvmti, frames[depth].method, &name, NULL, NULL);
    printf("%d %s%s\n", depth, name, depth == monitors[0].stack_depth ? " is said to own the monitor" : "");
  }
  fflush(stdout);
  (*jvmti)->GetMethodName(jvmti, frames[monitors[0].stack_depth].method, &name, NULL, NULL);
  return (*jni)->NewStringUTF(jni, name);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_get_owned_monitor_stack_depth_info = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
