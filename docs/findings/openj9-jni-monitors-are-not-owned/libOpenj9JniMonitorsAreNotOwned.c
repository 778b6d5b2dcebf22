#include <jvmti.h>

static jvmtiEnv *jvmti;

JNIEXPORT jboolean JNICALL Java_Main_isListed(JNIEnv *jni, jclass type) {
  jobject local = (*jni)->AllocObject(jni, type);
  jobject lock = (*jni)->NewGlobalRef(jni, local);
  (*jni)->DeleteLocalRef(jni, local);
  jint count;
  jobject *monitors;
  (*jni)->MonitorEnter(jni, lock);
  (*jvmti)->GetOwnedMonitorInfo(jvmti, NULL, &count, &monitors);
  (*jni)->MonitorExit(jni, lock);
  return count == 1;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_get_owned_monitor_info = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
