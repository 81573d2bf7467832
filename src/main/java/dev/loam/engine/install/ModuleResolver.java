package dev.loam.engine.install;

import dev.loam.engine.cache.Once;
import dev.loam.engine.cache.Sha256;
import dev.loam.engine.config.Version;
import dev.loam.engine.config.VersionConstraint;
import dev.loam.engine.diagnostic.Diagnostic;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a module's address into files: from the cache if it is pinned, otherwise from where the address leads. */
final class ModuleResolver {
    private static final int MOST_INDIRECTIONS = 5;
    private static final Pattern META = Pattern.compile(
            "(?is)<meta\\s(?=[^<>]*\\bname\\s*=\\s*[\"']?terraform-get\\b)[^<>]*\\bcontent\\s*=\\s*[\"']([^\"']*)");

    private record Found(FileTree tree, String commit, String directory) {}

    private final Fetching fetching;
    private final Registries registries;
    private final Map<List<Object>, Once<ModulePackage>> resolved = new ConcurrentHashMap<>();

    ModuleResolver(Fetching fetching, Registries registries) {
        this.fetching = fetching;
        this.registries = registries;
    }

    /** Calls with one address get the same files within a run, though a branch may move meanwhile. */
    ModulePackage resolve(String source, Optional<String> constraint, Optional<ModulePin> earlier) {
        Optional<ModulePin> pin = earlier.filter(chosen -> chosen.fits(source, constraint));
        return resolved.computeIfAbsent(
                        List.of(source, constraint, pin),
                        _ -> new Once<>(() -> {
                            try {
                                return fetch(source, constraint, pin);
                            } catch (IOException failure) {
                                throw new InstallException(
                                        "Cannot fetch module",
                                        Urls.shown(source) + ": " + InstallException.reason(failure));
                            }
                        }))
                .get();
    }

    private ModulePackage fetch(String source, Optional<String> constraint, Optional<ModulePin> pin)
            throws IOException {
        ModuleAddress address = ModuleAddress.parse(source);
        Optional<Version> version = version(address.location(), constraint, pin);
        if (version.isEmpty() && pin.isEmpty()) {
            return download(source, address, version, pin);
        }
        String key = key(source, version, pin.map(ModulePin::digest).orElse(""));
        return fetching.cache().alone(key, fetching.cancellation(), () -> {
            Optional<ModulePin> known =
                    ModulePin.parse(fetching.cache().note(key).orElse(null));
            Optional<FileTree> tree =
                    known.isPresent() ? fetching.trees().find(known.get().digest()) : Optional.empty();
            return tree.isPresent()
                    ? packaged(tree.get(), known.orElseThrow())
                    : download(source, address, version, pin);
        });
    }

    private String key(String source, Optional<Version> version, String digest) {
        return Sha256.ofParts(
                "module",
                source,
                version.map(Version::toString).orElse(""),
                digest,
                fetching.credentials().scope());
    }

    private Optional<Version> version(ModuleAddress.Location location, Optional<String> text, Optional<ModulePin> pin) {
        if (!(location instanceof ModuleAddress.Registry registry)) {
            if (text.isPresent()) {
                throw Diagnostic.error(
                                "Invalid version constraint",
                                "Only a module from a registry takes a version. For Git, add ?ref= to the source.")
                        .exception();
            }
            return Optional.empty();
        }
        VersionConstraint constraint = text.map(VersionConstraint::ofModule).orElse(VersionConstraint.ANY);
        return pin.flatMap(chosen -> Version.tryParse(chosen.version()))
                .or(constraint::exact)
                .or(() -> Optional.of(new ModuleRegistry(registries, registry).newest(constraint)));
    }

    private ModulePackage download(
            String source, ModuleAddress address, Optional<Version> version, Optional<ModulePin> pin)
            throws IOException {
        Found found = follow(address, version, pin.map(ModulePin::commit).filter(commit -> !commit.isEmpty()), 0);
        String digest = found.tree().digest();
        if (pin.isPresent() && !pin.get().digest().equals(digest)) {
            throw new InstallException(
                    "Module has changed",
                    Urls.shown(source)
                            + " no longer gives the files that it gave before. Ask for an upgrade to accept the new ones.");
        }
        ModulePin chosen = new ModulePin(
                ModulePin.sourceDigest(source),
                version.map(Version::toString).orElse(""),
                found.commit(),
                digest,
                directory(found, source));
        fetching.trees().put(found.tree());
        fetching.cache().putNote(key(source, version, digest), chosen.toString());
        if (version.isPresent()) {
            fetching.cache().putNote(key(source, version, ""), chosen.toString());
        }
        return packaged(found.tree(), chosen);
    }

    private Found follow(ModuleAddress address, Optional<Version> version, Optional<String> commit, int indirections)
            throws IOException {
        Found found = switch (address.location()) {
            case ModuleAddress.Registry registry
            when version.isPresent() ->
                follow(
                        new ModuleRegistry(registries, registry).location(version.get()),
                        Optional.empty(),
                        commit,
                        indirections + 1);
            case ModuleAddress.Indirect(URI uri)
            when indirections < MOST_INDIRECTIONS ->
                cut(follow(indirect(uri), Optional.empty(), commit, indirections + 1), Urls.shown(uri));
            case ModuleAddress.Archive(URI uri, ArchiveFormat format, Optional<String> checksum) ->
                new Found(new ArchiveFetcher(fetching).fetch(uri, format, checksum.map(Checksum::new)), "", "");
            case ModuleAddress.Git git -> git(git, commit, indirections > 0);
            case ModuleAddress.Local(String path) -> throw ModuleAddress.localPathRefused(path);
            case ModuleAddress.Registry _, ModuleAddress.Indirect _ ->
                throw new InstallException(
                        "Invalid module location",
                        "The server's answer leads to a registry, or on through more than " + MOST_INDIRECTIONS
                                + " addresses.");
        };
        return new Found(found.tree(), found.commit(), TreePath.join(found.directory(), address.subdirectory()));
    }

    private Found git(ModuleAddress.Git git, Optional<String> commit, boolean namedByServer) throws IOException {
        GitUrl url = GitUrl.parse(git.url());
        if (namedByServer && url.protocol() == GitUrl.Protocol.LOCAL) {
            throw ModuleAddress.localPathRefused(git.url());
        }
        GitFetcher fetcher = new GitFetcher(fetching);
        GitCheckout checkout = fetcher.fetch(
                url,
                commit.<GitReference>map(GitReference.Commit::new)
                        .or(() -> git.ref().map(GitReference.Any::new))
                        .orElse(new GitReference.DefaultBranch()));
        return new Found(fetcher.withSubmodules(url, checkout), checkout.commit(), "");
    }

    /** The folder that an HTTP server names is the whole package, unlike the one that a registry names. */
    private Found cut(Found found, String source) {
        String directory = directory(found, source);
        if (directory.isEmpty()) {
            return found;
        }
        FileTree.Builder inside = new FileTree.Builder(source, fetching.limits());
        inside.addAll(
                found.tree(),
                path -> Optional.of(path)
                        .filter(_ -> path.startsWith(directory + "/"))
                        .map(_ -> path.substring(directory.length() + 1)));
        return new Found(inside.build(), found.commit(), "");
    }

    private ModuleAddress indirect(URI uri) {
        return fetching.downloads().get(uri, Optional.empty(), response -> {
            Optional<String> location = response.header("X-Terraform-Get");
            if (location.isEmpty()) {
                Matcher meta = META.matcher(new String(Downloads.bytes(response), StandardCharsets.UTF_8));
                location = meta.find() ? Optional.of(meta.group(1).replace("&amp;", "&")) : Optional.empty();
            }
            return ModuleRegistry.located(
                    response.uri(),
                    location.orElseThrow(
                            () -> Downloads.invalid(
                                    uri,
                                    "names no module in X-Terraform-Get. For a Git repository, start the source with git::; for an archive, add ?archive=zip or the like")));
        });
    }

    /** A {@code *} stands for the one folder that archives of a repository have at their top. */
    private static String directory(Found found, String source) {
        String directory = found.directory();
        if (directory.equals("*") || directory.startsWith("*/")) {
            List<String> tops = found.tree().paths().stream()
                    .map(path -> path.split("/", 2)[0])
                    .distinct()
                    .toList();
            directory = tops.size() == 1 ? tops.getFirst() + directory.substring(1) : directory;
        }
        return found.tree()
                .directory(directory)
                .orElseThrow(() -> Diagnostic.error(
                                "Module not found",
                                Urls.shown(source) + " has no folder \"" + found.directory() + "\".")
                        .exception());
    }

    private static ModulePackage packaged(FileTree tree, ModulePin pin) {
        String revision = !pin.version().isEmpty()
                ? pin.version()
                : !pin.commit().isEmpty() ? "sha1:" + pin.commit() : "sha256:" + pin.digest();
        return new ModulePackage(tree, pin.directory(), revision, pin.toString());
    }
}
