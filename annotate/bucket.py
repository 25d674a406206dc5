"""Telling a fault of the S3 bucket from others, without loading its optional client."""


class BucketError(OSError):
    """Stands in for the client's own errors where they must pass between processes."""


def failed(error: BaseException | None) -> bool:
    library = type(error).__module__.split(".")[0]
    return isinstance(error, BucketError) or library in ("boto3", "botocore", "s3transfer")
