# Verifies one backup in 16 shards, 4 at a time. Each pod writes its result to a shared volume.
# Then merge the results:  brlint check /results/shard-*.json
#
# Before use, set the image (any image that holds brlint with S3) and BACKUP, and create the
# secret and the volume claim. SHARDS must equal `completions`.
apiVersion: batch/v1
kind: Job
metadata:
  name: brlint-verify
spec:
  completionMode: Indexed
  completions: 16
  parallelism: 4
  backoffLimit: 16
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: verify
          image: registry.example.com/brlint:latest
          command: ["/bin/sh", "-c"]
          args:
            # Exit code 1 means damage, which the result file holds: only other failures are retried.
            - >-
              brlint verify "$BACKUP" --level sha256 --jobs 4
              --shard "$JOB_COMPLETION_INDEX/$SHARDS"
              --format json -o "$RESULTS/shard-$JOB_COMPLETION_INDEX.json"
              || [ $? -eq 1 ]
          env:
            - name: BACKUP
              value: s3://bucket/backup
            - name: SHARDS
              value: "16"
            - name: RESULTS
              value: /results
          envFrom:
            # Holds AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
            - secretRef:
                name: backup-reader
          resources:
            requests:
              cpu: "4"
              memory: 512Mi
          volumeMounts:
            - name: results
              mountPath: /results
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: brlint-results
