/* A native agent with the fault that its option names. The options that start with `sound` name
   things that only look like faults. */
#include <jvmti.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define IS(name) (!strcmp(mode, name))
#define TI(function, ...) (*ti)->function(ti, __VA_ARGS__)
#define JNI(function, ...) (*jni)->function(jni, __VA_ARGS__)
#define FREE(memory) TI(Deallocate, (unsigned char *)(memory))

static char mode[64];
static JavaVM *java;
static jrawMonitorID lock;
static jobject kept;
static jmethodID disposable;
static char *volatile cache[100000];
static int cached;

static void name_methods(jvmtiEnv *ti, jclass class) {
  jint count, variables;
  jmethodID *methods;
  jvmtiLocalVariableEntry *table;
  if (TI(GetClassMethods, class, &count, &methods)) return;
  for (jint index = 0; index < count; index++) {
    if (IS("leaks-inside") && !TI(GetLocalVariableTable, methods[index], &variables, &table)) FREE(table);
  }
  if (count > 0 && !disposable) disposable = methods[0];
  FREE(methods);
}

static void JNICALL prepared(jvmtiEnv *ti, JNIEnv *jni, jthread thread, jclass class) {
  char *signature, *source;
  if (TI(GetClassSignature, class, &signature, NULL)) return;
  if (strstr(signature, "example/")) name_methods(ti, class);
  if (IS("lacks-capability") && !TI(GetSourceFileName, class, &source)) FREE(source);
  if (IS("keeps-argument") && kept) JNI(DeleteLocalRef, JNI(GetSuperclass, kept));
  if (IS("keeps-argument")) kept = class;
  if (IS("frees-twice")) FREE(signature);
  if (IS("sound-cache")) cache[__sync_fetch_and_add(&cached, 1)] = signature + 1;
  else if (!IS("leaks")) FREE(signature);
}

static void *visit(void *thread) {
  JNIEnv *jni;
  (*java)->AttachCurrentThread(java, (void **)&jni, NULL);
  JNI(GetObjectClass, thread);
  (*java)->DetachCurrentThread(java);
  return NULL;
}

/* The watcher passes on floating-point numbers, and more arguments than there are registers. */
static void call_java(JNIEnv *jni, jobject last) {
  jclass math = JNI(FindClass, "java/lang/Math"), objects = JNI(FindClass, "java/util/Objects");
  jmethodID scalb = JNI(GetStaticMethodID, math, "scalb", "(FI)F");
  if (JNI(CallStaticFloatMethod, math, scalb, 1.5f, 3) != 12.0f || (*jni)->ExceptionCheck(jni)) abort();
  jmethodID text = JNI(GetStaticMethodID, objects, "toString", "(Ljava/lang/Object;)Ljava/lang/String;");
  jobject result = JNI(CallStaticObjectMethod, objects, text, last);
  if ((*jni)->ExceptionCheck(jni) || JNI(GetObjectRefType, result) != JNILocalRefType) abort();
  jclass calendar = JNI(FindClass, "java/util/GregorianCalendar");
  jobject date = JNI(NewObject, calendar, JNI(GetMethodID, calendar, "<init>", "(IIIIII)V"), 2000, 1, 2, 3, 4, 5);
  if ((*jni)->ExceptionCheck(jni)) abort();
  if (JNI(CallIntMethod, date, JNI(GetMethodID, calendar, "get", "(I)I"), 13) != 5 || (*jni)->ExceptionCheck(jni)) abort();
}

static void JNICALL thread_started(jvmtiEnv *ti, JNIEnv *jni, jthread thread) {
  jvmtiThreadInfo info;
  char *name;
  if (TI(GetThreadInfo, thread, &info)) return;
  int is_exercise = !strcmp(info.name, "exercise");
  FREE(info.name);
  if (!is_exercise) return;
  if (IS("sound-java") || IS("keeps-result")) call_java(jni, kept);
  if (IS("frees-foreign")) FREE(malloc(8));
  if (IS("keeps-method-id") && disposable && !TI(GetMethodName, disposable, &name, NULL, NULL)) FREE(name);
  if (IS("exits-unowned")) TI(RawMonitorExit, lock);
  if (IS("keeps-monitor")) {
    jrawMonitorID own;
    TI(CreateRawMonitor, "own", &own);
    TI(RawMonitorEnter, own);
  }
  for (int copy = 0; IS("hoards") && copy < 100; copy++) {
    if (!TI(GetThreadInfo, thread, &info)) cache[__sync_fetch_and_add(&cached, 1)] = info.name;
  }
}

static void JNICALL offered(jvmtiEnv *ti, JNIEnv *jni, jclass old, jobject loader, const char *name, jobject domain,
                            jint length, const unsigned char *file, jint *new_length, unsigned char **new_file) {
  if (!name || strncmp(name, "example/", 8)) return;
  if (IS("gives-foreign")) *new_file = malloc(length);
  else TI(Allocate, length, new_file);
  memcpy(*new_file, file, *new_length = length);
}

static void JNICALL collecting(jvmtiEnv *ti) {
  jlong time;
  TI(GetTime, &time);
  if (IS("sound-monitor")) TI(RawMonitorEnter, lock);
}

static void JNICALL collected(jvmtiEnv *ti) {
  jvmtiPhase phase;
  if (IS("sound-monitor")) TI(RawMonitorExit, lock);
  if (IS("calls-in-gc")) TI(GetPhase, &phase);
}

static jint JNICALL visited(jlong class_tag, jlong size, jlong *tag, jint length, void *data) {
  jvmtiEnv *ti = data;
  jint version;
  jlong time;
  if (IS("calls-in-walk")) TI(GetVersionNumber, &version);
  TI(GetTime, &time);
  return JVMTI_VISIT_ABORT;
}

static void JNICALL started(jvmtiEnv *ti, JNIEnv *jni, jthread thread) {
  jint count;
  jclass *classes;
  pthread_t other;
  /* What is lost only once does not grow. */
  TI(GetLoadedClasses, &count, &classes);
  TI(IterateThroughHeap, 0, NULL, &(jvmtiHeapCallbacks){.heap_iteration_callback = visited}, ti);
  if (IS("keeps-result")) kept = JNI(NewStringUTF, "kept");
  if (IS("sound-java")) kept = JNI(NewGlobalRef, JNI(NewStringUTF, "kept"));
  if (IS("shares-reference") && !pthread_create(&other, NULL, visit, thread)) pthread_join(other, NULL);
  if (IS("ignores-exception")) {
    JNI(FindClass, "no/Such");
    JNI(NewStringUTF, "late");
    (*jni)->ExceptionClear(jni);
  }
  TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL);
  TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, NULL);
  TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, NULL);
}

static jvmtiEnv *begin(JavaVM *vm, char *options) {
  jvmtiEnv *ti;
  java = vm;
  strncpy(mode, options, sizeof mode - 1);
  (*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION_1_2);
  TI(AddCapabilities, &(jvmtiCapabilities){.can_generate_garbage_collection_events = 1, .can_tag_objects = 1});
  if (IS("leaks-inside")) TI(AddCapabilities, &(jvmtiCapabilities){.can_access_local_variables = 1});
  TI(CreateRawMonitor, "lock", &lock);
  jvmtiEventCallbacks callbacks = {.VMInit = started, .ClassPrepare = prepared, .ThreadStart = thread_started,
                                   .GarbageCollectionStart = collecting, .GarbageCollectionFinish = collected,
                                   .ClassFileLoadHook = offered};
  TI(SetEventCallbacks, &callbacks, sizeof callbacks);
  TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
  TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_START, NULL);
  TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, NULL);
  return ti;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  jvmtiEnv *ti = begin(vm, options);
  jint count;
  jthread *threads;
  if (IS("calls-early")) TI(GetAllThreads, &count, &threads);
  if (IS("sound-probe") && TI(GetAllThreads, &count, &threads) != JVMTI_ERROR_WRONG_PHASE) return JNI_ERR;
  return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options, void *reserved) {
  jvmtiEnv *ti = begin(vm, options);
  if (IS("fails-late")) TI(SetSystemProperty, "java.vm.name", "late");
  return JNI_OK;
}
