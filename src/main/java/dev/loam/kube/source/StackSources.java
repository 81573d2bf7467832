package dev.loam.kube.source;

import dev.loam.api.FilesFrom;
import dev.loam.api.InputReference;
import dev.loam.api.Source;
import dev.loam.api.Stack;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.install.Credentials;
import dev.loam.engine.install.FileTree;
import dev.loam.engine.install.GitCheckout;
import dev.loam.engine.install.GitReference;
import dev.loam.engine.install.Installer;
import dev.loam.engine.install.ModulePackage;
import dev.loam.engine.install.TreePath;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gathers a Stack's files. One serves the whole process. */
public final class StackSources {
    private static final String PIN = "source";

    /** The source alone, before {@code path}, {@code overlay} and {@code filesFrom}. */
    private record Base(
            String revision, FileTree tree, String directory, Map<String, String> pins, Map<String, String> tokens) {
        Base(String revision, FileTree tree, Map<String, String> tokens) {
            this(revision, tree, "", Map.of(), tokens);
        }
    }

    private final KubernetesClient client;
    private final Installer installer;

    public StackSources(KubernetesClient client, Installer installer) {
        this.client = client;
        this.installer = installer;
    }

    /**
     * Throws {@link MissingInputException} if an object that the source names does not exist, {@link InstallException} if a
     * retry may help, and a plain {@link DiagnosticException} for what only a person can mend.
     *
     * @param tokens registry tokens by host
     * @param pins all that the last run gave; empty to upgrade
     */
    public FetchedSource fetch(
            Stack stack, Map<String, String> tokens, Map<String, String> pins, Cancellation cancellation) {
        Source source = stack.getSpec().source();
        ReferencedObjects objects = new ReferencedObjects(client, stack.namespace());
        Base base = base(source, objects, tokens, Optional.ofNullable(pins.get(PIN)), cancellation);
        Set<String> secrets = new HashSet<>(Credentials.secretsIn(base.tokens()));
        String root = root(base, Objects.requireNonNullElse(source.path(), ""));
        FileTree tree = base.tree();
        if (!source.overlay().isEmpty() || !stack.getSpec().filesFrom().isEmpty()) {
            FileTree.Builder all = new FileTree.Builder("the Stack's files", installer.limits());
            all.addAll("", tree);
            all.addAll(root, tree("spec.source.overlay", bytes(source.overlay())));
            stack.getSpec().filesFrom().forEach(from -> addFiles(all, root, from, objects, secrets));
            tree = all.build();
        }
        return new FetchedSource(
                base.revision(), new SourceFiles(tree, root), base.pins(), base.tokens(), Set.copyOf(secrets));
    }

    private Base base(
            Source source,
            ReferencedObjects objects,
            Map<String, String> tokens,
            Optional<String> pin,
            Cancellation cancellation) {
        if (source.inline() != null) {
            return given("spec.source.inline", bytes(source.inline()), tokens);
        }
        if (source.config() != null) {
            return given(
                    "spec.source.config",
                    bytes(Map.of("main.tf.json", source.config().toPrettyString())),
                    tokens);
        }
        if (source.configMapRef() != null) {
            String name = source.configMapRef().name();
            return given(
                    "the ConfigMap " + name,
                    objects.configMap(name)
                            .orElseThrow(
                                    () -> new MissingInputException("ConfigMap", name, "spec.source.configMapRef")),
                    tokens);
        }
        if (source.git() != null) {
            return git(source.git(), objects, tokens, cancellation);
        }
        if (source.fluxRef() != null) {
            ReferencedObjects.Artifact artifact = objects.artifact(source.fluxRef());
            return new Base(
                    artifact.revision(),
                    installer.artifact(artifact.url(), artifact.digest(), cancellation),
                    withFluxSecret(tokens, artifact, objects));
        }
        if (source.module() != null) {
            ModulePackage fetched = installer.module(
                    source.module().source(),
                    Optional.ofNullable(source.module().version()).filter(text -> !text.isBlank()),
                    pin,
                    tokens,
                    cancellation);
            return new Base(
                    fetched.revision(), fetched.tree(), fetched.directory(), Map.of(PIN, fetched.pin()), tokens);
        }
        throw Diagnostic.error(
                        "No source",
                        "Give one of inline, config, configMapRef, git, fluxRef and module in spec.source.")
                .exception();
    }

    private Base git(Source.Git git, ReferencedObjects objects, Map<String, String> tokens, Cancellation cancellation) {
        Map<String, String> credentials = Optional.ofNullable(git.secretRef())
                .map(reference -> objects.secret(reference.name())
                        .orElseThrow(() ->
                                new MissingInputException("Secret", reference.name(), "spec.source.git.secretRef")))
                .map(secret -> withGitSecret(tokens, git.url(), secret))
                .orElse(tokens);
        GitCheckout checkout = installer.git(git.url(), reference(git.ref()), credentials, cancellation);
        return new Base(checkout.revision(), checkout.tree(), credentials);
    }

    private static Map<String, String> withGitSecret(
            Map<String, String> tokens, String url, Map<String, byte[]> secret) {
        Map<String, String> texts = new HashMap<>();
        secret.forEach((key, content) -> texts.put(key, new String(content, StandardCharsets.UTF_8)));
        return Credentials.withGit(tokens, url, texts);
    }

    /** Only modules would use it, so a Secret that is gone, or of a kind that only Flux knows, stops nothing. */
    private static Map<String, String> withFluxSecret(
            Map<String, String> tokens, ReferencedObjects.Artifact artifact, ReferencedObjects objects) {
        Optional<Map<String, byte[]>> secret =
                artifact.repository().flatMap(repository -> objects.secret(repository.secret()));
        try {
            return secret.map(data -> withGitSecret(
                            tokens, artifact.repository().orElseThrow().url(), data))
                    .orElse(tokens);
        } catch (DiagnosticException unusable) {
            return tokens;
        }
    }

    private static GitReference reference(Source.@Nullable GitRevision ref) {
        if (ref != null && ref.commit() != null) {
            return new GitReference.Commit(ref.commit());
        }
        if (ref != null && ref.tag() != null) {
            return new GitReference.Tag(ref.tag());
        }
        return ref != null && ref.branch() != null
                ? new GitReference.Branch(ref.branch())
                : new GitReference.DefaultBranch();
    }

    private static String root(Base base, String path) {
        return base.tree()
                .directory(TreePath.join(base.directory(), TreePath.clean(path, "spec.source.path")))
                .orElseThrow(() -> Diagnostic.error(
                                "Path not found",
                                "The source at revision " + base.revision() + " has no folder \"" + path
                                        + "\". Correct spec.source.path.")
                        .exception());
    }

    private void addFiles(
            FileTree.Builder all, String root, FilesFrom from, ReferencedObjects objects, Set<String> secrets) {
        boolean secret = from.secretRef() != null;
        InputReference reference = Objects.requireNonNull(secret ? from.secretRef() : from.configMapRef());
        Optional<Map<String, byte[]>> files =
                secret ? objects.secret(reference.name()) : objects.configMap(reference.name());
        if (files.isEmpty() && !reference.optional()) {
            throw new MissingInputException(secret ? "Secret" : "ConfigMap", reference.name(), "spec.filesFrom");
        }
        String directory =
                TreePath.join(root, TreePath.clean(Objects.requireNonNullElse(from.path(), ""), "spec.filesFrom"));
        files.orElse(Map.of()).forEach((name, content) -> {
            all.add(TreePath.join(directory, name), secret ? FileTree.Kind.PRIVATE : FileTree.Kind.FILE, content);
            if (secret) {
                secrets.add(new String(content, StandardCharsets.UTF_8));
            }
        });
    }

    private Base given(String origin, Map<String, byte[]> files, Map<String, String> tokens) {
        FileTree tree = tree(origin, files);
        return new Base("sha256:" + tree.digest(), tree, tokens);
    }

    /** A Stack and a ConfigMap have no file modes, so a script is known by its first line. */
    private FileTree tree(String origin, Map<String, byte[]> files) {
        FileTree.Builder tree = new FileTree.Builder(origin, installer.limits());
        files.forEach((path, content) -> tree.add(
                path,
                content.length > 1 && content[0] == '#' && content[1] == '!'
                        ? FileTree.Kind.EXECUTABLE
                        : FileTree.Kind.FILE,
                content));
        return tree.build();
    }

    private static Map<String, byte[]> bytes(Map<String, String> texts) {
        Map<String, byte[]> files = new TreeMap<>();
        texts.forEach((path, text) -> files.put(path, text.getBytes(StandardCharsets.UTF_8)));
        return files;
    }
}
