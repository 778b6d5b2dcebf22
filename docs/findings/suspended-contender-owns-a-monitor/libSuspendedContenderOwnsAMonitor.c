#include <jvmti.h>

static jvmtiEnv *jvmti;

static jint owned(JNIEnv *jni, jthread thread) {
  jint count = 0;
  jobject *monitors = NULL;
  (*jvmti)->GetOwnedMonitorInfo(jvmti, thread, &count, &monitors);
  for (jint index = 0; index < count; index++) (*jni)->DeleteLocalRef(jni, monitors[index]);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)monitors);
  return count;
}

JNIEXPORT jboolean JNICALL Java_Main_monitorsChange(JNIEnv *jni, jclass type, jthread thread) {
  if ((*jvmti)->SuspendThread(jvmti, thread) != JVMTI_ERROR_NONE) return JNI_FALSE;
  jint first = owned(jni, thread);
  jboolean changes = JNI_FALSE;
  for (int turn = 0; turn < 50 && !changes; turn++) changes = owned(jni, thread) != first;
  (*jvmti)->ResumeThread(jvmti, thread);
  return changes;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  jvmtiCapabilities wanted = {.can_suspend = 1, .can_get_owned_monitor_info = 1};
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}
