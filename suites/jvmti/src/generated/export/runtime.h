// What the steps in agent.c have in common: finding their subjects, and the threads that run them.
#include <jvmti.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ABSENT ((void *)-1)
#define NOWHERE (-2)

// The arguments of an event, and the state of one call.
typedef struct {
  unsigned turn;
  jthread thread;
  jmethodID method, catch_method;
  jlocation location, catch_location;
  jclass class;
  jobject object;
  jfieldID field;
  JNIEnv *jni;
  int must_fail, is_suspending, is_redirecting;
  jthread redirected;
  jint state;
} Occasion;

typedef void (*Step)(Occasion *);

// An agent thread, a callback or the native method. Its steps end with NULL.
typedef struct {
  Step *steps;
  atomic_uint turn;
  atomic_long rests_until;
} Caller;

typedef enum { NOT, BY_SuspendThread, BY_SuspendThreadList, BY_SuspendAllVirtualThreads } Suspension;

static void setup(jvmtiCapabilities *, jvmtiEventCallbacks *);

static JavaVM *java_vm;
static jvmtiEnv *jvmti;
static jvmtiEventCallbacks callbacks;
static jrawMonitorID raw_monitor;
static jclass puppet;
static jobjectArray redirected;
static jvmtiClassDefinition definitions[2];
static struct { const char *name; jobjectArray subjects; } roles[32];
static Caller *actors[3], *native_method;
static atomic_int is_on, running_actors, is_suspending, is_redirecting, wrong_answers;
static long deadline;
static _Thread_local int is_calling;

static long microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

// Which of so many things a step takes in this turn.
static int choice(Occasion *at, int position, int count) {
  uint32_t mixed = (at->turn + position * 0x13579u) * 0x9e3779b1u;
  return (((mixed ^ mixed >> 15) * 0x85ebca6bu) >> 12) % count;
}

static void *present(void *subject) { return subject ? subject : ABSENT; }

static jobject role(Occasion *at, int position, const char *name) {
  int index = 0;
  while (strcmp(roles[index].name, name)) index++;
  jint count = (*at->jni)->GetArrayLength(at->jni, roles[index].subjects);
  if (count == 0) return ABSENT;
  return present((*at->jni)->GetObjectArrayElement(at->jni, roles[index].subjects, choice(at, position + 8, count)));
}

static void *one_of(Occasion *at, int position, jint count, void **ids) {
  void *id = count ? ids[choice(at, position + 16, count)] : ABSENT;
  (*jvmti)->Deallocate(jvmti, (unsigned char *)ids);
  return id;
}

static jmethodID method_of(Occasion *at, int position, jclass class) {
  jint count;
  jmethodID *ids;
  if (class == ABSENT || (*jvmti)->GetClassMethods(jvmti, class, &count, &ids)) return ABSENT;
  return one_of(at, position, count, (void **)ids);
}

static jfieldID field_of(Occasion *at, int position, jclass class) {
  jint count;
  jfieldID *ids;
  if (class == at->class && at->field) return at->field;
  if ((*jvmti)->GetClassFields(jvmti, class, &count, &ids)) return ABSENT;
  return one_of(at, position, count, (void **)ids);
}

static jlocation line_of(Occasion *at, int position, jmethodID method) {
  jint count;
  jvmtiLineNumberEntry *lines;
  if ((*jvmti)->GetLineNumberTable(jvmti, method, &count, &lines) || count == 0) return NOWHERE;
  jlocation start = lines[choice(at, position + 16, count)].start_location;
  (*jvmti)->Deallocate(jvmti, (unsigned char *)lines);
  return start;
}

static jlocation end_of(jmethodID method) {
  jlocation first, last;
  return (*jvmti)->GetMethodLocation(jvmti, method, &first, &last) ? NOWHERE : last + 1;
}

static jint JNICALL go_on(void) { return JVMTI_ITERATION_CONTINUE; }
static jint JNICALL follow(void) { return JVMTI_VISIT_OBJECTS; }
static void JNICALL ignore(void) {}

static jint JNICALL visit(jlong class_tag, jlong size, jlong *tag, jint length, void *data) {
  if (size % 56 == 0) *tag = 2;
  return JVMTI_VISIT_OBJECTS;
}

static jvmtiHeapCallbacks heap_callbacks = {visit, (void *)follow, (void *)follow, (void *)follow, (void *)follow};

static jvmtiError set_suspended(Suspension how, jthread thread, int suspends) {
  jvmtiError error = JVMTI_ERROR_NONE;
  if (how == BY_SuspendThread) return (suspends ? (*jvmti)->SuspendThread : (*jvmti)->ResumeThread)(jvmti, thread);
  if (how == BY_SuspendThreadList) (suspends ? (*jvmti)->SuspendThreadList : (*jvmti)->ResumeThreadList)(jvmti, 1, &thread, &error);
#ifdef JNI_VERSION_19
  else error = (suspends ? (*jvmti)->SuspendAllVirtualThreads : (*jvmti)->ResumeAllVirtualThreads)(jvmti, 0, NULL);
#endif
  return error;
}

// Gives whether the call can be made. Only one thread suspends others at a time.
static int suspend(Occasion *at, Suspension how, jthread thread) {
  if (how == NOT || !thread) return 1;
  if (atomic_exchange(&is_suspending, 1)) return 0;
  if (set_suspended(how, thread, 1)) return is_suspending = 0;
  (*jvmti)->GetThreadState(jvmti, thread, &at->state);
  return at->is_suspending = 1;
}

// Whether the thread stands still in code that bears a change of its course, and has acted on the last one.
static int is_in_puppet(Occasion *at, jthread thread, jint depth, const jint *object_slot) {
  jthread current;
  jmethodID method;
  jlocation location;
  jclass class;
  jint count;
  jvmtiLocalVariableEntry *table;
  (*jvmti)->GetCurrentThread(jvmti, &current);
  if (thread && !(at->state & JVMTI_THREAD_STATE_SUSPENDED) && !(*at->jni)->IsSameObject(at->jni, thread, current)) return 0;
  if (atomic_exchange(&is_redirecting, 1)) return 0;
  at->is_redirecting = 1;
  at->redirected = thread ? thread : current;
  if ((*at->jni)->GetObjectArrayElement(at->jni, redirected, 0)) return 0;
  if ((*jvmti)->GetFrameLocation(jvmti, thread, depth, &method, &location)) return depth != 0;
  if ((*jvmti)->GetMethodDeclaringClass(jvmti, method, &class) || !(*at->jni)->IsSameObject(at->jni, class, puppet)) return 0;
  if (!object_slot) return 1;
  if ((*jvmti)->GetLocalVariableTable(jvmti, method, &count, &table)) return 0;
  // A slot that the table leaves out may hold the object of a synchronized block.
  for (jvmtiLocalVariableEntry *it = table; it < table + count; it++)
    if (it->slot == *object_slot && location >= it->start_location && location < it->start_location + it->length) return 1;
  return !(*jvmti)->GetMaxLocals(jvmti, method, &count) && (*object_slot < 0 || *object_slot >= count);
}

static jvmtiEnv *new_environment(void) {
  jvmtiEnv *env;
  jvmtiCapabilities held, offered;
  void *table[sizeof callbacks / sizeof(void *)];
  (*java_vm)->GetEnv(java_vm, (void **)&env, JVMTI_VERSION);
  (*jvmti)->GetCapabilities(jvmti, &held);
  (*env)->GetPotentialCapabilities(env, &offered);
  for (size_t i = 0; i < sizeof held; i++) ((char *)&held)[i] &= ((char *)&offered)[i];
  (*env)->AddCapabilities(env, &held);
  for (size_t i = 0; i < sizeof table / sizeof *table; i++) table[i] = (void *)ignore;
  (*env)->SetEventCallbacks(env, (void *)table, sizeof table);
  return env;
}

static void wrong(const char *function, const char *what, int number) {
  if (wrong_answers++ < 5) printf("wrong: %s %s %d\n", function, what, number);
  fflush(stdout);
}

// The errors that the function may return end with 0.
static void check(Occasion *at, jvmtiEnv *env, const char *function, jvmtiError error, const int *errors) {
  while (*errors && *errors != (int)error) errors++;
  int is_universal = error == JVMTI_ERROR_OUT_OF_MEMORY || (error == JVMTI_ERROR_MUST_POSSESS_CAPABILITY && env != jvmti);
  if (error ? !*errors && !is_universal : at->must_fail) wrong(function, "returned", error);
  if (!error && at->redirected && strncmp(function, "SetLocal", 8)) (*at->jni)->SetObjectArrayElement(at->jni, redirected, 0, at->redirected);
}

static void finish(Occasion *at, jvmtiEnv *env, const char *function, Suspension how, jthread thread) {
  jint state;
  if (env != jvmti) {
    sched_yield();
    (*env)->DisposeEnvironment(env);
  }
  if (at->is_redirecting) is_redirecting = 0;
  if (!at->is_suspending) return;
  (*jvmti)->GetThreadState(jvmti, thread, &state);
  if (!strcmp(function, "StopThread") && state & ~at->state & JVMTI_THREAD_STATE_INTERRUPTED) {
    wrong(function, "has interrupted the thread, whose state is", state);
  }
  set_suspended(how, thread, 0);
  is_suspending = 0;
}

static void make_calls(Caller *caller, Occasion occasion) {
  if (!caller->steps[0] || (*java_vm)->GetEnv(java_vm, (void **)&occasion.jni, JNI_VERSION_1_6)) return;
  occasion.turn = caller->turn++;
  is_calling = 1;
  for (int i = 0; caller->steps[i] && !(*occasion.jni)->ExceptionCheck(occasion.jni); i++) {
    Occasion at = occasion;
    (*at.jni)->PushLocalFrame(at.jni, 64);
    caller->steps[i](&at);
    (*at.jni)->PopLocalFrame(at.jni, NULL);
  }
  is_calling = 0;
}

// After its calls, a callback rests for twice as long, so that the program gets on.
static void act(Caller *caller, Occasion occasion) {
  long begun = microseconds();
  if (!is_on || is_calling || begun < caller->rests_until) return;
  make_calls(caller, occasion);
  caller->rests_until = begun + 3 * (microseconds() - begun);
}

static void JNICALL perform(jvmtiEnv *env, JNIEnv *jni, void *actor) {
  for (int round = 0; round < 3 || microseconds() < deadline; round++) {
    make_calls(actor, (Occasion){0});
    if (round % 4 == 0) usleep(500);
  }
  running_actors--;
}

JNIEXPORT void JNICALL Java_generated_Puppet_touch(JNIEnv *jni, jclass class, jobject cell, jint key) {
  static jfieldID count, link, total;
  static _Atomic(jmethodID) raise;
  if (!cell) return;
  if (!raise) {
    count = (*jni)->GetFieldID(jni, (*jni)->GetObjectClass(jni, cell), "count", "I");
    link = (*jni)->GetFieldID(jni, (*jni)->GetObjectClass(jni, cell), "link", "Ljava/lang/Object;");
    total = (*jni)->GetStaticFieldID(jni, class, "total", "J");
    raise = (*jni)->GetStaticMethodID(jni, class, "raise", "(I)I");
  }
  act(native_method, (Occasion){0});
  if ((*jni)->ExceptionCheck(jni)) return;
  (*jni)->SetIntField(jni, cell, count, (*jni)->GetIntField(jni, cell, count) ^ 1);
  (*jni)->SetObjectField(jni, cell, link, (*jni)->GetObjectField(jni, cell, link));
  (*jni)->SetStaticLongField(jni, class, total, (*jni)->GetStaticLongField(jni, class, total));
  if ((key & 3) == 3) (*jni)->CallStaticIntMethod(jni, class, raise, key);
}

JNIEXPORT jint JNICALL Java_Main_play(JNIEnv *jni, jclass main, jint milliseconds) {
  jclass workload = (*jni)->FindClass(jni, "generated/Workload");
  jmethodID subjects = (*jni)->GetStaticMethodID(jni, workload, "role", "(Ljava/lang/String;)[Ljava/lang/Object;");
  jmethodID file = (*jni)->GetStaticMethodID(jni, workload, "puppetFile", "(Z)[B");
  jmethodID actor = (*jni)->GetStaticMethodID(jni, workload, "actor", "()Ljava/lang/Thread;");
  jthread threads[3];
  puppet = (*jni)->NewGlobalRef(jni, (*jni)->FindClass(jni, "generated/Puppet"));
  redirected = (*jni)->NewGlobalRef(jni, (*jni)->CallStaticObjectMethod(jni, workload, subjects, (*jni)->NewStringUTF(jni, "redirected")));
  for (int i = 0; roles[i].name; i++) {
    jstring name = (*jni)->NewStringUTF(jni, roles[i].name);
    roles[i].subjects = (*jni)->NewGlobalRef(jni, (*jni)->CallStaticObjectMethod(jni, workload, subjects, name));
  }
  for (int i = 0; i < 2; i++) {
    jbyteArray bytes = (*jni)->CallStaticObjectMethod(jni, workload, file, i);
    definitions[i] = (jvmtiClassDefinition){
        puppet, (*jni)->GetArrayLength(jni, bytes), (unsigned char *)(*jni)->GetByteArrayElements(jni, bytes, NULL)};
  }
  for (int i = 0; i < 3; i++) threads[i] = (*jni)->CallStaticObjectMethod(jni, workload, actor);
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  deadline = microseconds() + milliseconds * 1000L;
  is_on = 1;
  for (int i = 0; i < 3; i++) {
    if (!actors[i]->steps[0]) continue;
    running_actors++;
    (*jvmti)->RunAgentThread(jvmti, threads[i], perform, actors[i], JVMTI_THREAD_NORM_PRIORITY);
  }
  while (running_actors || microseconds() < deadline) usleep(1000);
  is_on = 0;
  (*jvmti)->SetEventCallbacks(jvmti, NULL, sizeof callbacks);
  return wrong_answers;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  jvmtiCapabilities capabilities = {0};
  java_vm = vm;
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION);
  (*jvmti)->CreateRawMonitor(jvmti, "scenario", &raw_monitor);
  setup(&capabilities, &callbacks);
  return (*jvmti)->AddCapabilities(jvmti, &capabilities);
}
