package dev.evenkeel.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.Map;

/**
 * What a command sees of its process, so that tests can run one in their own.
 *
 * @param ownsProcess whether these are the process's own streams, so that its terminal and signals are the command's
 */
record Streams(InputStream in, PrintWriter out, PrintWriter err, Map<String, String> environment, boolean ownsProcess) {

    static Streams ofProcess() {
        return new Streams(System.in, writer(FileDescriptor.out), writer(FileDescriptor.err), System.getenv(), true);
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(descriptor), UTF_8)), true);
    }

    /** Flushes the result. A {@link PrintWriter} hides a full disk, which would pass half a report off as whole. */
    void finishOutput() {
        // A reader that closes its pipe early, as head does, has all that it wants.
        if (out.checkError() && ownsProcess && !writesToPipe()) {
            throw new Failure("the result could not be written to standard output in full");
        }
    }

    private static boolean writesToPipe() {
        return Terminal.test("-p", "/dev/stdout");
    }

    /** Writes one line to standard error. It may quote the input, so line breaks and control codes are blanked. */
    void say(String message) {
        err.println("evenkeel: "
                + message.replaceAll("\\s*[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+\\s*", " ")
                        .strip());
    }
}
