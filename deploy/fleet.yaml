# An Agones fleet. Put the image that scripts/image builds where your cluster can pull it.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: holdover
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 27115
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          securityContext:
            fsGroup: 10001
          containers:
            - name: holdover
              image: holdover-server:0.2.0
              args: [--agones, --map, arena, --log-format, json]
              resources:
                requests: { cpu: 250m, memory: 64Mi }
                limits: { memory: 256Mi }
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: data, mountPath: /data }
          volumes:
            - { name: data, emptyDir: {} }
