/* Prints the number of the collector's pauses when the JVM ends. */

#include <jvmti.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int pauses;

static void JNICALL count_pause(jvmtiEnv *jvmti) { pauses++; }

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    jvmtiEnv *jvmti;
    jvmtiCapabilities capabilities = {.can_generate_garbage_collection_events = 1};
    jvmtiEventCallbacks callbacks = {.GarbageCollectionStart = count_pause};
    return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2)
        || (*jvmti)->AddCapabilities(jvmti, &capabilities)
        || (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks)
        || (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_START, NULL);
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm) { fprintf(stderr, "pauses: %d\n", pauses); }
