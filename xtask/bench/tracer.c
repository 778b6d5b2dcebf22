/* A call-heavy agent. With `names` it names each method that is entered, with `objects` it asks JNI
   about the thread that enters it, and with `classes` it names each class that is prepared. */
#include <jvmti.h>
#include <string.h>

static void name_class(jvmtiEnv *ti, jclass class) {
  char *signature;
  if (!(*ti)->GetClassSignature(ti, class, &signature, NULL)) (*ti)->Deallocate(ti, (unsigned char *)signature);
}

static void JNICALL prepared(jvmtiEnv *ti, JNIEnv *jni, jthread thread, jclass class) { name_class(ti, class); }

static void JNICALL name_method(jvmtiEnv *ti, JNIEnv *jni, jthread thread, jmethodID method) {
  char *name;
  jclass class;
  if (!(*ti)->GetMethodName(ti, method, &name, NULL, NULL)) (*ti)->Deallocate(ti, (unsigned char *)name);
  if (!(*ti)->GetMethodDeclaringClass(ti, method, &class)) name_class(ti, class);
}

static void JNICALL ask_jni(jvmtiEnv *ti, JNIEnv *jni, jthread thread, jmethodID method) {
  jclass class = (*jni)->GetObjectClass(jni, thread);
  (*jni)->IsInstanceOf(jni, thread, class);
  (*jni)->DeleteLocalRef(jni, class);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  jvmtiEnv *ti;
  int is_light = !strcmp(options, "classes");
  jvmtiEventCallbacks callbacks = {.ClassPrepare = prepared, .MethodEntry = strcmp(options, "names") ? ask_jni : name_method};
  return (*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION_1_2)
      || (*ti)->AddCapabilities(ti, &(jvmtiCapabilities){.can_generate_method_entry_events = !is_light})
      || (*ti)->SetEventCallbacks(ti, &callbacks, sizeof callbacks)
      || (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, is_light ? JVMTI_EVENT_CLASS_PREPARE : JVMTI_EVENT_METHOD_ENTRY, NULL);
}
