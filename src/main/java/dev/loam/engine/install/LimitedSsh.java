package dev.loam.engine.install;

import dev.loam.engine.cache.Once;
import dev.loam.engine.diagnostic.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.commons.io.input.BoundedInputStream;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.transport.CredentialsProvider;
import org.eclipse.jgit.transport.RemoteSession;
import org.eclipse.jgit.transport.RemoteSession2;
import org.eclipse.jgit.transport.SshSessionFactory;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.sshd.SshdSessionFactory;
import org.eclipse.jgit.util.FS;
import org.jspecify.annotations.Nullable;

/** Ends an SSH session when the run is cancelled, and limits all that the server sends, which JGit keeps in memory. */
final class LimitedSsh extends SshSessionFactory {
    private static final long MESSAGE_LIMIT = 64 << 10;

    private final SshdSessionFactory sessions;
    private final String origin;
    private final long limit;
    private final Cancellation cancellation;

    LimitedSsh(SshdSessionFactory sessions, String origin, long limit, Cancellation cancellation) {
        this.cancellation = cancellation;
        this.sessions = sessions;
        this.origin = origin;
        this.limit = limit;
    }

    @Override
    public RemoteSession getSession(URIish address, @Nullable CredentialsProvider prompts, FS files, int timeout)
            throws TransportException {
        RemoteSession2 session = connect(address, () -> sessions.getSession(address, prompts, files, timeout));
        Once<Boolean> ended = new Once<>(() -> {
            session.disconnect();
            return true;
        });
        Cancellation.Registration registration = cancellation.onCancel(ended::get);
        return new RemoteSession2() {
            @Override
            public Process exec(String command, Map<String, String> environment, int seconds) throws IOException {
                return new Command(session.exec(command, environment, seconds));
            }

            @Override
            public Process exec(String command, int seconds) throws IOException {
                return exec(command, Map.of(), seconds);
            }

            @Override
            public void disconnect() {
                registration.close();
                ended.get();
            }
        };
    }

    /** Only an interrupt ends the handshake early, so it gets a thread of its own. */
    private RemoteSession2 connect(URIish address, Callable<RemoteSession2> handshake) throws TransportException {
        FutureTask<RemoteSession2> task = new FutureTask<>(handshake);
        Thread thread = Thread.startVirtualThread(task);
        try (var _ = cancellation.onCancel(thread::interrupt)) {
            return task.get();
        } catch (ExecutionException failure) {
            throw new TransportException(address, "no connection", failure);
        } catch (InterruptedException interrupted) {
            thread.interrupt();
            Thread.currentThread().interrupt();
            throw new TransportException(address, "interrupted", interrupted);
        }
    }

    @Override
    public String getType() {
        return sessions.getType();
    }

    private final class Command extends Process {
        private final Process remote;
        private final InputStream output;

        Command(Process remote) {
            this.remote = remote;
            this.output = LimitedStream.of(remote.getInputStream(), limit, () -> Limits.tooLarge(origin, limit));
        }

        @Override
        public InputStream getInputStream() {
            return output;
        }

        @Override
        public InputStream getErrorStream() {
            try {
                return BoundedInputStream.builder()
                        .setInputStream(remote.getErrorStream())
                        .setMaxCount(MESSAGE_LIMIT)
                        .get();
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }

        @Override
        public OutputStream getOutputStream() {
            return remote.getOutputStream();
        }

        @Override
        public int waitFor() throws InterruptedException {
            return remote.waitFor();
        }

        @Override
        public int exitValue() {
            return remote.exitValue();
        }

        @Override
        public void destroy() {
            remote.destroy();
        }
    }
}
