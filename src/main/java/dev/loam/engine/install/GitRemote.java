package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.io.IOException;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.eclipse.jgit.errors.TooLargeObjectInPackException;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectIdRef;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.SshTransport;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.URIish;
import org.jspecify.annotations.Nullable;

/** One conversation with a repository. What it fetches stays in memory, where no Git configuration or hook applies. */
final class GitRemote implements AutoCloseable {
    private static final int SSH_TIMEOUT_IN_SECONDS = 60;

    private final GitUrl url;
    private final Fetching fetching;
    private final GitObjects objects;
    private final Deque<Runnable> cleanUps = new ConcurrentLinkedDeque<>();
    private @Nullable FetchConnection connection;

    GitRemote(GitUrl url, Fetching fetching) throws IOException {
        NoGitSettings.install();
        this.url = fetching.settings().confined()
                ? url
                : UserGit.of(fetching.settings()).rewrite(url);
        this.fetching = fetching;
        this.objects = new GitObjects(url.toString(), fetching.limits());
    }

    /** The first of these references that the repository has. */
    Optional<Ref> find(List<String> names) {
        if (!names.stream().allMatch(name -> name.equals("HEAD") || Repository.isValidRefName(name))) {
            throw Diagnostic.error(
                            "Invalid Git reference", "\"" + names.getFirst() + "\" is not a name that Git allows.")
                    .exception();
        }
        return explained(() -> {
            FetchConnection opened = connect(names, true);
            return names.stream()
                    .flatMap(name -> Optional.ofNullable(opened.getRef(name)).stream())
                    .filter(ref -> ref.getObjectId() != null)
                    .findFirst();
        });
    }

    /** Goes on from {@link #find}. */
    GitCheckout fetchTip(Ref ref) {
        return explained(() -> {
            Objects.requireNonNull(connection).fetch(NullProgressMonitor.INSTANCE, List.of(ref), Set.of());
            return objects.checkout(Objects.requireNonNull(ref.getObjectId()).name())
                    .orElseThrow(() -> new IOException("the server did not send the commit"));
        });
    }

    /** Some servers give out only what a reference names, and none takes a short hash; then the whole history is needed. */
    Optional<GitCheckout> fetchCommit(String hash) {
        return explained(() -> {
            if (ObjectId.isId(hash) && fetchAlone(hash)) {
                return objects.checkout(hash);
            }
            FetchConnection whole = connect(List.of("refs/heads/*", "refs/tags/*"), false);
            List<Ref> tips = whole.getRefs().stream()
                    .filter(ref -> ref.getName().matches("refs/(heads|tags)/.*"))
                    .toList();
            if (!tips.isEmpty()) {
                whole.fetch(NullProgressMonitor.INSTANCE, tips, Set.of());
            }
            return objects.checkout(hash);
        });
    }

    private boolean fetchAlone(String hash) throws IOException {
        FetchConnection shallow = connect(List.of("HEAD"), true);
        try {
            shallow.fetch(
                    NullProgressMonitor.INSTANCE,
                    List.of(new ObjectIdRef.Unpeeled(Ref.Storage.NETWORK, hash, ObjectId.fromString(hash))),
                    Set.of());
            return true;
        } catch (TransportException refused) {
            rethrowOwn(refused);
            return false;
        }
    }

    private FetchConnection connect(List<String> names, boolean shallow) throws IOException {
        Transport transport = switch (url.protocol()) {
            case HTTP -> overHttp();
            case SSH -> overSsh();
            case LOCAL -> open(url.parts());
        };
        if (shallow) {
            transport.setDepth(1);
        }
        FetchConnection opened = transport.openFetch(
                names.stream().map(name -> new RefSpec(name + ":" + name)).toList());
        cleanUps.push(opened::close);
        connection = opened;
        return opened;
    }

    private Transport overHttp() throws IOException {
        GitHttp http = new GitHttp(url, fetching);
        cleanUps.push(http::close);
        TransportHttp transport = (TransportHttp) open(url.parts().setUser(null).setPass(null));
        transport.setHttpConnectionFactory(http);
        return transport;
    }

    private Transport overSsh() throws IOException {
        GitSsh ssh = fetching.settings().confined()
                        || fetching.credentials().git(url, "identity").isPresent()
                ? GitSsh.withSecret(url, fetching)
                : UserGit.of(fetching.settings()).ssh(url);
        cleanUps.push(ssh.sessions()::close);

        SshTransport transport = (SshTransport) open(ssh.address());
        transport.setSshSessionFactory(new LimitedSsh(
                ssh.sessions(), url.toString(), fetching.limits().sourceSize(), fetching.cancellation()));
        transport.setTimeout(SSH_TIMEOUT_IN_SECONDS);
        return transport;
    }

    private Transport open(URIish address) throws IOException {
        Transport transport = Transport.open(objects.repository(), address);
        transport.setCredentialsProvider(null);
        cleanUps.push(transport::close);
        return transport;
    }

    private <T> T explained(Cache.Work<T> work) {
        try {
            return work.run();
        } catch (IOException | IllegalArgumentException | IllegalStateException failure) {
            rethrowOwn(failure);
            throw new InstallException("Git fetch failed", "Cannot fetch " + url + ": " + GitSsh.explain(failure, url));
        }
    }

    /** JGit wraps whatever is thrown beneath it. */
    private void rethrowOwn(Exception failure) {
        fetching.cancellation().check();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof DiagnosticException own) {
                throw own;
            }
            if (cause instanceof TooLargeObjectInPackException) {
                throw Limits.tooLarge(url.toString(), fetching.limits().sourceSize());
            }
        }
    }

    @Override
    public void close() {
        cleanUps.forEach(Runnable::run);
        objects.close();
    }
}
