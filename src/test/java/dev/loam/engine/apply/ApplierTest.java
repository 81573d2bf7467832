package dev.loam.engine.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.run.Run;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StateRecorder;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.state.StoredOutput;
import dev.loam.oracle.LocalEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplierTest {
    @TempDir
    Path folder;

    private final List<String> events = new CopyOnWriteArrayList<>();

    /** Notes what it is asked to store, and can refuse. */
    private class Journal implements StateRecorder {
        volatile boolean broken;

        void started() {}

        @Override
        public void begin(State refreshed) {}

        @Override
        public void awaitHealthy() {
            if (broken) {
                throw Diagnostic.error("Lock lost", "").exception();
            }
        }

        @Override
        public void noteCreate(ResourceInstance instance) {
            events.add("noted " + instance);
        }

        @Override
        public void record(Map<ObjectAddress, Optional<StoredObject>> objects, Optional<ResourceInstance> resolved) {
            new TreeMap<>(objects)
                    .forEach((address, object) ->
                            events.add(object.map(stored -> stored.tainted() ? "tainted " : "stored ")
                                            .orElse("removed ")
                                    + address));
        }

        @Override
        public void recordChecks(String json) {}

        @Override
        public State finish(Map<String, StoredOutput> outputs) {
            events.add("finished");
            return State.EMPTY;
        }
    }

    @Test
    void eachResultIsStoredBeforeItsDependentsStartAndRemoteCreatesAreNotedFirst() throws IOException {
        ApplyResult result = apply("""
                resource "random_id" "name" { byte_length = 2 }
                resource "local_file" "file" {
                  filename = "out"
                  content  = random_id.name.hex
                  provisioner "local-exec" { command = "echo hello" }
                }
                """, new Journal(), new Cancellation());

        assertThat(result.diagnostics()).isEmpty();
        assertThat(events)
                .containsExactly(
                        "started random_id.name",
                        "stored random_id.name",
                        "noted local_file.file",
                        "started local_file.file",
                        "tainted local_file.file",
                        "printed hello",
                        "stored local_file.file",
                        "finished");
    }

    @Test
    void nothingStartsOnceTheStateCannotBeStored() throws IOException {
        ApplyResult result = apply(
                """
                resource "terraform_data" "first" {}
                resource "terraform_data" "second" { input = terraform_data.first.id }
                """,
                new Journal() {
                    @Override
                    public void record(
                            Map<ObjectAddress, Optional<StoredObject>> objects, Optional<ResourceInstance> resolved) {
                        broken = true;
                    }
                },
                new Cancellation());

        assertThat(events).containsExactly("started terraform_data.first", "finished");
        assertThat(result.diagnostics()).singleElement().asString().contains("Lock lost");
        assertThat(result.state().objects()).hasSize(1);
    }

    @Test
    void aCancelledApplyKeepsTheRunningCreateAndStartsNoOther() throws IOException {
        Cancellation cancellation = new Cancellation();
        ApplyResult result = apply(
                """
                resource "time_sleep" "slow" { create_duration = "300ms" }
                resource "terraform_data" "next" { input = time_sleep.slow.id }
                """,
                new Journal() {
                    @Override
                    void started() {
                        cancellation.cancel("Time is up.");
                    }
                },
                cancellation);

        assertThat(events).containsExactly("started time_sleep.slow", "stored time_sleep.slow", "finished");
        assertThat(result.diagnostics()).singleElement().asString().contains("Time is up.");
    }

    @Test
    void aCreateThatWaitedForTheStateIsNotSentAfterAStopAndItsNoteIsWithdrawn() throws IOException {
        Cancellation cancellation = new Cancellation();
        ApplyResult result = apply(
                """
                resource "local_file" "file" {
                  filename = "out"
                  content  = "text"
                }
                """,
                new Journal() {
                    @Override
                    public void noteCreate(ResourceInstance instance) {
                        cancellation.cancel("Time is up.");
                    }

                    @Override
                    public void record(
                            Map<ObjectAddress, Optional<StoredObject>> objects, Optional<ResourceInstance> resolved) {
                        resolved.ifPresent(instance -> events.add("resolved " + instance));
                    }
                },
                cancellation);

        assertThat(events).containsExactly("resolved local_file.file", "finished");
        assertThat(result.diagnostics()).singleElement().asString().contains("Time is up.");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void aProvisionerWithASensitiveArgumentShowsNothing() throws IOException {
        ApplyResult result = apply("""
                resource "terraform_data" "job" {
                  provisioner "local-exec" { command = "echo ${sensitive("marker")}; false" }
                }
                """, new Journal(), new Cancellation());

        assertThat(result.diagnostics())
                .singleElement()
                .asString()
                .contains("exit status 1")
                .doesNotContain("marker");
        assertThat(events).containsExactly("started terraform_data.job", "tainted terraform_data.job", "finished");
    }

    @Test
    void tooManyInstancesAreRefused() {
        assertThatThrownBy(() -> apply(
                        "resource \"terraform_data\" \"many\" { count = 1e9 }", new Journal(), new Cancellation()))
                .hasMessageContainingAll("main.tf:1", "Too many instances");
    }

    private ApplyResult apply(String configuration, Journal journal, Cancellation cancellation) throws IOException {
        Files.writeString(folder.resolve("main.tf"), configuration);
        try (Run run = LocalEngine.open(folder, List.of(), cancellation)) {
            return run.apply(
                    run.plan(Snapshot.NONE, PlanOptions.of(PlanOptions.Mode.NORMAL)), journal, new ApplyListener() {
                        @Override
                        public void started(ObjectAddress address, Action action) {
                            events.add("started " + address);
                            journal.started();
                        }

                        @Override
                        public void printed(ResourceInstance address, String line) {
                            events.add("printed " + line);
                        }
                    });
        }
    }
}
