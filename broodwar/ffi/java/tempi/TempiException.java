package tempi;

/** Thrown when the library refuses a call. */
public final class TempiException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** One of the {@code TEMPI_ERROR_} codes of tempi.h. */
    public final int status;

    TempiException(int status, String message) {
        super(message);
        this.status = status;
    }
}
