package dev.loam.operator.run;

import dev.loam.api.Durations;
import dev.loam.api.Reasons;
import dev.loam.engine.config.SecretErrors;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.files.Folder;
import dev.loam.engine.process.ChildContext;
import dev.loam.engine.run.Run;
import dev.loam.engine.run.RunInputs;
import dev.loam.engine.value.Value;
import dev.loam.kube.source.StackFolder;
import dev.loam.operator.inputs.Identity;
import dev.loam.operator.policy.Digest;
import dev.loam.operator.report.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A Stack's configuration, laid out, loaded and valid, with the identity that its providers get. */
final class Workbench implements AutoCloseable {
    private static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
    private static final Duration LONGEST_RUN = Duration.ofHours(24);

    private final Materials materials;
    private final Optional<Identity> identity;
    private final Optional<String> identityProblem;
    private final Run run;
    private final Tenancy tenancy;
    private final Map<String, Value> variables;

    private Workbench(
            Materials materials,
            Optional<Identity> identity,
            Optional<String> identityProblem,
            Run run,
            Tenancy tenancy) {
        this.tenancy = tenancy;
        this.materials = materials;
        this.identity = identity;
        this.identityProblem = identityProblem;
        this.run = run;
        this.variables = new TreeMap<>(run.variables());
    }

    /** @param pins empty to choose versions afresh */
    static Workbench open(RunContext context, StateSession session, Materials materials, Map<String, String> pins) {
        context.sandboxProblem.ifPresent(problem -> {
            throw new RunFailure(Reasons.SANDBOX_UNAVAILABLE, problem);
        });
        if (Durations.parse(context.stack.getSpec().timeout()).compareTo(LONGEST_RUN) > 0) {
            throw new RunFailure(
                    Reasons.INVALID_CONFIGURATION,
                    "spec.timeout is past the limit of " + LONGEST_RUN.toHours() + "h for one run.");
        }
        StackFolder folder = new StackFolder(
                context.services.dataDirectory(), context.stack.getMetadata().getUid());
        Path credentials = folder.root().resolveSibling("identity");
        Path home = folder.root().resolveSibling("home");
        Deque<Runnable> undo = new ArrayDeque<>();
        try {
            Folder files = folder.lay(materials.source().files())
                    .withSecrets(materials.source().secrets());
            Map<String, String> environment = new HashMap<>(
                    Map.of("PATH", PATH, "HOME", Files.createDirectories(home).toString()));
            Optional<Identity> identity = materials.spec().serviceAccountName() == null
                    ? Optional.empty()
                    : Optional.of(new Identity(
                            context.services.client(),
                            context.stack.namespace(),
                            materials.spec(),
                            credentials,
                            context.redactor::hide));
            identity.ifPresent(given -> {
                undo.push(given::close);
                environment.putAll(given.environment());
            });
            // The account may have gone with the Stack, and the destroy may not need it.
            Optional<String> identityProblem = context.stack.isMarkedForDeletion()
                    ? identity.flatMap(Identity::issueIfPossible)
                    : Optional.empty();
            identity.filter(_ -> !context.stack.isMarkedForDeletion()).ifPresent(Identity::issue);
            environment.putAll(materials.inputs().environment());
            Tenancy tenancy = new Tenancy(context, folder);
            undo.push(tenancy::close);
            ChildContext children = new ChildContext(
                    files.workingDirectory(),
                    environment,
                    List.of(folder.root(), home),
                    identity.isPresent() ? List.of(credentials) : List.of(),
                    tenancy);
            Run run = context.services
                    .engine()
                    .open(new RunInputs(
                            context.stack.getMetadata().getUid(),
                            files,
                            children,
                            context.stack.getSpec().state().workspace(),
                            materials.inputs().environmentVariables(),
                            materials.inputs().variables(),
                            materials.source().tokens(),
                            pins,
                            new NeighbourStates(context, session.passphrases()),
                            context.services.parallelism(),
                            context.redactor::hide,
                            context.cancellation));
            undo.push(run::close);
            Workbench bench = new Workbench(materials, identity, identityProblem, run, tenancy);
            bench.variables.values().forEach(context.redactor::hide);
            undo.clear();
            return bench;
        } catch (DiagnosticException failure) {
            throw failure.map(SecretErrors::withoutSecretSource);
        } catch (IOException failure) {
            throw new RunFailure(Reasons.SOURCE_FAILED, "The Stack's folder could not be prepared: " + failure);
        } finally {
            undo.forEach(Runnable::run);
        }
    }

    Run run() {
        return run;
    }

    List<Diagnostic> warnings() {
        return run.warnings().stream().map(SecretErrors::withoutSecretSource).toList();
    }

    Materials materials() {
        return materials;
    }

    Map<String, Value> variables() {
        return variables;
    }

    /** Why the providers have no token, if they should have one. */
    Optional<String> identityProblem() {
        return identityProblem;
    }

    /** Of all that a plan comes from, but not of the commit, nor of files that the configuration does not load. */
    String inputsDigest(Memory memory) {
        Digest digest = materials
                .addSurroundings(memory.digest())
                .add(run.sourceDigest())
                .add(Value.object(variables))
                .add(materials.spec().targets())
                .add(materials.spec().excludes());
        return digest.add(run.providers().stream()
                        .map(used -> used.source() + " " + used.digest())
                        .sorted()
                        .toList())
                .finish();
    }

    @Override
    public void close() {
        try (tenancy) {
            run.close();
        } finally {
            identity.ifPresent(Identity::close);
        }
    }
}
