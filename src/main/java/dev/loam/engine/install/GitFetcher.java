package dev.loam.engine.install;

import dev.loam.engine.cache.Sha256;
import dev.loam.engine.diagnostic.Diagnostic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;

/** Asks a repository where a reference stands, and fetches that one commit unless this credential has done so before. */
record GitFetcher(Fetching fetching) {
    private static final int DEEPEST_SUBMODULE = 5;

    GitCheckout fetch(GitUrl url, GitReference reference) throws IOException {
        if (url.protocol() == GitUrl.Protocol.LOCAL && fetching.settings().confined()) {
            throw ModuleAddress.localPathRefused(url.toString());
        }
        return switch (reference) {
            case GitReference.Commit(String hash) -> commit(url, hash);
            case GitReference.DefaultBranch _ ->
                named(url, List.of("HEAD")).orElseThrow(() -> missing(url, "default branch"));
            case GitReference.Branch(String name) ->
                named(url, List.of("refs/heads/" + name)).orElseThrow(() -> missing(url, "branch " + name));
            case GitReference.Tag(String name) ->
                named(url, List.of("refs/tags/" + name)).orElseThrow(() -> missing(url, "tag " + name));
            case GitReference.Any(String name) -> any(url, name);
        };
    }

    /** The files of a checkout with those of its submodules, as tofu gives them to a module. */
    FileTree withSubmodules(GitUrl url, GitCheckout checkout) throws IOException {
        if (checkout.submodules().isEmpty()) {
            return checkout.tree();
        }
        FileTree.Builder all = new FileTree.Builder(url.toString(), fetching.limits());
        addWithSubmodules(all, "", url, checkout, 0);
        return all.build();
    }

    private void addWithSubmodules(FileTree.Builder all, String directory, GitUrl url, GitCheckout checkout, int depth)
            throws IOException {
        all.addAll(directory, checkout.tree());
        Config declared = new Config();
        try {
            declared.fromText(checkout.tree().text(".gitmodules").orElse(""));
        } catch (ConfigInvalidException malformed) {
            throw Diagnostic.error("Invalid submodules", "The .gitmodules of " + url + " cannot be read.")
                    .exception();
        }
        for (String name : declared.getSubsections("submodule")) {
            String path = Objects.requireNonNullElse(declared.getString("submodule", name, "path"), "");
            String address = declared.getString("submodule", name, "url");
            String commit = checkout.submodules().get(path);
            if (commit == null || address == null) {
                continue;
            }
            GitUrl inner = url.resolve(address);
            if (depth == DEEPEST_SUBMODULE
                    || (inner.protocol() == GitUrl.Protocol.LOCAL && url.protocol() != GitUrl.Protocol.LOCAL)) {
                throw Diagnostic.error(
                                "Invalid submodules",
                                "The submodule " + path + " of " + url + " is a local path, or lies more than "
                                        + DEEPEST_SUBMODULE + " deep.")
                        .exception();
            }
            addWithSubmodules(
                    all,
                    TreePath.join(directory, path),
                    inner,
                    fetch(inner, new GitReference.Commit(commit)),
                    depth + 1);
        }
    }

    private GitCheckout any(GitUrl url, String name) throws IOException {
        Optional<GitCheckout> named = ObjectId.isId(name)
                ? Optional.empty()
                : named(
                        url,
                        name.startsWith("refs/") || name.equals("HEAD")
                                ? List.of(name)
                                : List.of("refs/tags/" + name, "refs/heads/" + name));
        if (named.isEmpty() && !name.matches("[0-9a-fA-F]{4,40}")) {
            throw missing(url, "branch or tag " + name);
        }
        return named.isPresent() ? named.get() : commit(url, name);
    }

    private Optional<GitCheckout> named(GitUrl url, List<String> candidates) throws IOException {
        try (GitRemote remote = new GitRemote(url, fetching)) {
            Optional<Ref> found = remote.find(candidates);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            Ref ref = found.get();
            String commit = Objects.requireNonNull(
                            ref.getPeeledObjectId() != null ? ref.getPeeledObjectId() : ref.getObjectId())
                    .name();
            GitCheckout checkout = once(url, commit, () -> remote.fetchTip(ref));
            return Optional.of(new GitCheckout(
                    Repository.shortenRefName(ref.getLeaf().getName()),
                    checkout.commit(),
                    checkout.tree(),
                    checkout.submodules()));
        }
    }

    private GitCheckout commit(GitUrl url, String written) throws IOException {
        String hash = written.toLowerCase(Locale.ROOT);
        if (!hash.matches("[0-9a-f]{4,40}")) {
            throw Diagnostic.error("Invalid commit", "\"" + written + "\" is not a commit's hash.")
                    .exception();
        }
        return once(url, hash, () -> {
            try (GitRemote remote = new GitRemote(url, fetching)) {
                return remote.fetchCommit(hash).orElseThrow(() -> missing(url, "commit " + hash));
            }
        });
    }

    private GitCheckout once(GitUrl url, String commit, Cache.Work<GitCheckout> fetch) throws IOException {
        String key = Sha256.ofParts("git", url.text(), fetching.credentials().gitScope(url), commit);
        return fetching.cache().alone(key, fetching.cancellation(), () -> {
            Optional<GitCheckout> known = remembered(key);
            if (known.isPresent()) {
                return known.get();
            }
            GitCheckout checkout = fetch.run();
            List<String> note =
                    new ArrayList<>(List.of(checkout.commit(), checkout.tree().digest()));
            checkout.submodules().forEach((path, hash) -> note.addAll(List.of(path, hash)));
            fetching.trees().put(checkout.tree());
            fetching.cache().putNote(key, String.join("\0", note));
            return checkout;
        });
    }

    private Optional<GitCheckout> remembered(String key) throws IOException {
        String[] note = fetching.cache().note(key).orElse("").split("\0");
        if (note.length < 2) {
            return Optional.empty();
        }
        SortedMap<String, String> submodules = new TreeMap<>();
        for (int at = 2; at + 1 < note.length; at += 2) {
            submodules.put(note[at], note[at + 1]);
        }
        return fetching.trees().find(note[1]).map(tree -> new GitCheckout("", note[0], tree, submodules));
    }

    private static InstallException missing(GitUrl url, String what) {
        return new InstallException("Git reference not found", url + " has no " + what + ".");
    }
}
