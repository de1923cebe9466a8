// Made from the OpenAPI document by `npm run generate`. Do not edit.
// biome-ignore-all format: generated

export interface components {
    schemas: {
        Error: {
            code: string;
            title: string;
            description: string;
            /** @description The description in pt-BR. */
            translation: string;
            errors?: {
                field: string;
                message: string;
            }[];
        };
        Health: {
            /** @constant */
            status: "ok";
            version: string;
            paused: boolean;
        };
        Identity: {
            /** @enum {string} */
            kind: "admin" | "tenant" | "portal" | "support" | "console";
            tenant_key: string | null;
            tenant_name: string | null;
            read_only: boolean;
            /** @description The platform's own staff, who see no secret and change no settings. */
            staff: boolean;
            expires_at: string | null;
        };
        Tenant: {
            tenant_key: string;
            name: string | null;
            high_volume: boolean;
            /** @description The platform has paused the tenant's deliveries. */
            paused: boolean;
            /** @description Null for a pause with no end. */
            paused_until: string | null;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            created_at: string;
        };
        TenantList: {
            data: components["schemas"]["Tenant"][];
            pagination: {
                next_cursor: string | null;
            };
        };
        Token: {
            token_id: string;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            created_at: string;
        };
        TokenList: {
            data: components["schemas"]["Token"][];
        };
        NewToken: {
            token_id: string;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            created_at: string;
            /** @description Shown only once. */
            token: string;
        };
        PortalLink: {
            url: string;
            token: string;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            expires_at: string;
            read_only: boolean;
        };
        ConsoleLink: {
            url: string;
            token: string;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            expires_at: string;
            read_only: boolean;
        };
        Destinations: {
            /** @description Without sqs and eventbridge, all the rest is null. */
            types: ("http" | "poll" | "sqs" | "eventbridge")[];
            aws_external_id: string | null;
            /** @description The role that assumes the tenant's. */
            aws_principal_arn: string | null;
            trust_policy: {
                [key: string]: unknown;
            } | null;
            /** @description Each names the query's target_arn if that is of its type, and otherwise an example. */
            permission_policies: {
                sqs: {
                    [key: string]: unknown;
                };
                eventbridge: {
                    [key: string]: unknown;
                };
            } | null;
        };
        Subscription: {
            subscription_key: string;
            tenant_key: string;
            external_id: string | null;
            /** @description The ETag, without its quotes. It changes only when the settings do. */
            version: string;
            /** @enum {string} */
            type: "http" | "poll" | "sqs" | "eventbridge";
            /** @description Without its password. Masked for a read-only token. Empty unless type is http. */
            url: string;
            target_arn: string | null;
            role_arn: string | null;
            /** @description What the role's trust policy must require. */
            aws_external_id: string | null;
            idle_timeout_seconds: number | null;
            description: string;
            event_types: string[];
            filter: {
                [key: string]: (string | number | boolean | null | {
                    [key: string]: unknown;
                })[];
            } | null;
            retry_policy: ("standard" | "fast" | "extended") | number[];
            retry_gaps_seconds: number[];
            timeout_seconds: number;
            /** @description Values are masked. */
            headers: {
                [key: string]: string;
            };
            rate_limit: number | null;
            max_concurrency: number | null;
            catch_up: boolean;
            ordered: boolean;
            accepts_examples: boolean;
            format: string;
            /** @enum {string} */
            signing: "hmac" | "ed25519";
            /** @enum {string} */
            secret_kind: "standard" | "plain" | "ed25519";
            /** @description whpk_…, with Ed25519. */
            public_key: string | null;
            tls: {
                has_ca: boolean;
                /** @description PEM. Left out of lists. */
                ca?: string | null;
                /** @description PEM. Left out of lists, and null with a certificate_key. */
                cert?: string | null;
                certificate_key: string | null;
                /** @description Of the client certificate. */
                subject: string | null;
                /** @description Of the client certificate. */
                expires_at: string | null;
            } | null;
            oauth2: {
                /** @description Masked for a read-only token. */
                token_url: string;
                client_id: string;
                scope: string | null;
                audience: string | null;
                /** @enum {string} */
                auth_method: "basic" | "body";
            } | null;
            /** @enum {string} */
            status: "PENDING" | "ACTIVE" | "ERROR" | "DISABLED";
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            status_changed_at: string;
            /** @description The platform has paused the tenant's deliveries. */
            paused: boolean;
            /** @description Null for a pause with no end. */
            paused_until: string | null;
            /** @enum {string} */
            flow: "direct" | "paced" | "down";
            flow_reason: ("limit" | "capacity" | "slow" | "retry_after" | "catching_up" | "outage") | null;
            /** @description When the oldest webhook that is waiting its turn was created. */
            waiting_since: string | null;
            failing_since: string | null;
            /** @description Of an attempt or a ping. Null once the endpoint works again. */
            last_error: string | null;
            last_error_code: ("http_status" | "redirect" | "timeout" | "dns" | "connection_refused" | "connection_reset" | "unreachable" | "certificate_expired" | "certificate_untrusted" | "certificate_incomplete" | "certificate_name" | "tls" | "client_certificate_required" | "client_certificate_refused" | "oauth2_client_refused" | "oauth2_unavailable" | "oauth2_token_refused" | "proxy" | "bad_response" | "blocked_address" | "network" | "role_refused" | "role_unprotected" | "target_denied" | "target_missing" | "target_key" | "target_throttled" | "target_unavailable" | "too_large" | "event_refused" | "sender_unavailable") | null;
            /** @description The next automatic ping or probe. */
            next_check_at: string | null;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            created_at: string;
            /** @description After a save: new patterns that match nothing in the catalogue. Left out if there are none. */
            warnings?: {
                field: string;
                message: string;
                pattern: string;
                /** @description The nearest pattern that matches a type, if one is near. */
                suggestion: string | null;
            }[];
        };
        NewSubscription: {
            subscription_key: string;
            tenant_key: string;
            external_id: string | null;
            /** @description The ETag, without its quotes. It changes only when the settings do. */
            version: string;
            /** @enum {string} */
            type: "http" | "poll" | "sqs" | "eventbridge";
            /** @description Without its password. Masked for a read-only token. Empty unless type is http. */
            url: string;
            target_arn: string | null;
            role_arn: string | null;
            /** @description What the role's trust policy must require. */
            aws_external_id: string | null;
            idle_timeout_seconds: number | null;
            description: string;
            event_types: string[];
            filter: {
                [key: string]: (string | number | boolean | null | {
                    [key: string]: unknown;
                })[];
            } | null;
            retry_policy: ("standard" | "fast" | "extended") | number[];
            retry_gaps_seconds: number[];
            timeout_seconds: number;
            /** @description Values are masked. */
            headers: {
                [key: string]: string;
            };
            rate_limit: number | null;
            max_concurrency: number | null;
            catch_up: boolean;
            ordered: boolean;
            accepts_examples: boolean;
            format: string;
            /** @enum {string} */
            signing: "hmac" | "ed25519";
            /** @enum {string} */
            secret_kind: "standard" | "plain" | "ed25519";
            /** @description whpk_…, with Ed25519. */
            public_key: string | null;
            tls: {
                has_ca: boolean;
                /** @description PEM. Left out of lists. */
                ca?: string | null;
                /** @description PEM. Left out of lists, and null with a certificate_key. */
                cert?: string | null;
                certificate_key: string | null;
                /** @description Of the client certificate. */
                subject: string | null;
                /** @description Of the client certificate. */
                expires_at: string | null;
            } | null;
            oauth2: {
                /** @description Masked for a read-only token. */
                token_url: string;
                client_id: string;
                scope: string | null;
                audience: string | null;
                /** @enum {string} */
                auth_method: "basic" | "body";
            } | null;
            /** @enum {string} */
            status: "PENDING" | "ACTIVE" | "ERROR" | "DISABLED";
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            status_changed_at: string;
            /** @description The platform has paused the tenant's deliveries. */
            paused: boolean;
            /** @description Null for a pause with no end. */
            paused_until: string | null;
            /** @enum {string} */
            flow: "direct" | "paced" | "down";
            flow_reason: ("limit" | "capacity" | "slow" | "retry_after" | "catching_up" | "outage") | null;
            /** @description When the oldest webhook that is waiting its turn was created. */
            waiting_since: string | null;
            failing_since: string | null;
            /** @description Of an attempt or a ping. Null once the endpoint works again. */
            last_error: string | null;
            last_error_code: ("http_status" | "redirect" | "timeout" | "dns" | "connection_refused" | "connection_reset" | "unreachable" | "certificate_expired" | "certificate_untrusted" | "certificate_incomplete" | "certificate_name" | "tls" | "client_certificate_required" | "client_certificate_refused" | "oauth2_client_refused" | "oauth2_unavailable" | "oauth2_token_refused" | "proxy" | "bad_response" | "blocked_address" | "network" | "role_refused" | "role_unprotected" | "target_denied" | "target_missing" | "target_key" | "target_throttled" | "target_unavailable" | "too_large" | "event_refused" | "sender_unavailable") | null;
            /** @description The next automatic ping or probe. */
            next_check_at: string | null;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            created_at: string;
            /** @description After a save: new patterns that match nothing in the catalogue. Left out if there are none. */
            warnings?: {
                field: string;
                message: string;
                pattern: string;
                /** @description The nearest pattern that matches a type, if one is near. */
                suggestion: string | null;
            }[];
            /** @description What the receiver verifies with: for Ed25519, the public key. Empty in a dry run. */
            secret: string;
            /**
             * @description With an external_id, or in a dry run, where it is what would happen.
             * @enum {string}
             */
            result?: "created" | "updated" | "unchanged";
            /** @description With `result`: the settings that differed. */
            changed?: string[];
        };
        SubscriptionList: {
            data: {
                subscription_key: string;
                tenant_key: string;
                external_id: string | null;
                /** @description The ETag, without its quotes. It changes only when the settings do. */
                version: string;
                /** @enum {string} */
                type: "http" | "poll" | "sqs" | "eventbridge";
                /** @description Without its password. Masked for a read-only token. Empty unless type is http. */
                url: string;
                target_arn: string | null;
                role_arn: string | null;
                /** @description What the role's trust policy must require. */
                aws_external_id: string | null;
                idle_timeout_seconds: number | null;
                description: string;
                event_types: string[];
                filter: {
                    [key: string]: (string | number | boolean | null | {
                        [key: string]: unknown;
                    })[];
                } | null;
                retry_policy: ("standard" | "fast" | "extended") | number[];
                retry_gaps_seconds: number[];
                timeout_seconds: number;
                /** @description Values are masked. */
                headers: {
                    [key: string]: string;
                };
                rate_limit: number | null;
                max_concurrency: number | null;
                catch_up: boolean;
                ordered: boolean;
                accepts_examples: boolean;
                format: string;
                /** @enum {string} */
                signing: "hmac" | "ed25519";
                /** @enum {string} */
                secret_kind: "standard" | "plain" | "ed25519";
                /** @description whpk_…, with Ed25519. */
                public_key: string | null;
                tls: {
                    has_ca: boolean;
                    /** @description PEM. Left out of lists. */
                    ca?: string | null;
                    /** @description PEM. Left out of lists, and null with a certificate_key. */
                    cert?: string | null;
                    certificate_key: string | null;
                    /** @description Of the client certificate. */
                    subject: string | null;
                    /** @description Of the client certificate. */
                    expires_at: string | null;
                } | null;
                oauth2: {
                    /** @description Masked for a read-only token. */
                    token_url: string;
                    client_id: string;
                    scope: string | null;
                    audience: string | null;
                    /** @enum {string} */
                    auth_method: "basic" | "body";
                } | null;
                /** @enum {string} */
                status: "PENDING" | "ACTIVE" | "ERROR" | "DISABLED";
                /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
                status_changed_at: string;
                /** @description The platform has paused the tenant's deliveries. */
                paused: boolean;
                /** @description Null for a pause with no end. */
                paused_until: string | null;
                /** @enum {string} */
                flow: "direct" | "paced" | "down";
                flow_reason: ("limit" | "capacity" | "slow" | "retry_after" | "catching_up" | "outage") | null;
                /** @description When the oldest webhook that is waiting its turn was created. */
                waiting_since: string | null;
                failing_since: string | null;
                /** @description Of an attempt or a ping. Null once the endpoint works again. */
                last_error: string | null;
                last_error_code: ("http_status" | "redirect" | "timeout" | "dns" | "connection_refused" | "connection_reset" | "unreachable" | "certificate_expired" | "certificate_untrusted" | "certificate_incomplete" | "certificate_name" | "tls" | "client_certificate_required" | "client_certificate_refused" | "oauth2_client_refused" | "oauth2_unavailable" | "oauth2_token_refused" | "proxy" | "bad_response" | "blocked_address" | "network" | "role_refused" | "role_unprotected" | "target_denied" | "target_missing" | "target_key" | "target_throttled" | "target_unavailable" | "too_large" | "event_refused" | "sender_unavailable") | null;
                /** @description The next automatic ping or probe. */
                next_check_at: string | null;
                /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
                created_at: string;
                /** @description With failing=true: its open webhooks, counted up to 1,000. */
                waiting?: number;
            }[];
            /** @description Only when listing every tenant's. */
            pagination?: {
                next_cursor: string | null;
            };
        };
        Secret: {
            /** @description What the receiver verifies with. For Ed25519, the public key. */
            secret: string;
        };
        Secrets: {
            /** @description What the receiver verifies with. For Ed25519, the public key. */
            secret: string;
            /** @description Those that still sign, during an overlap. */
            old_secrets: string[];
            /** @description whsk_…, with Ed25519 and for the admin alone. */
            private_key?: string;
        };
        ClientCertificate: {
            certificate_key: string;
            subject: string;
            issuer: string;
            /** @description SHA-256. */
            fingerprint: string;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            expires_at: string;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            updated_at: string;
            /** @description PEM, with its chain. Left out of lists. */
            cert?: string;
        };
        ClientCertificateList: {
            data: components["schemas"]["ClientCertificate"][];
        };
        Format: {
            format_key: string;
            built_in: boolean;
            body: string;
            headers: {
                [key: string]: string;
            };
            signature: {
                /** @enum {string} */
                algorithm: "hmac-sha256" | "hmac-sha1" | "hmac-sha512";
                signs: string;
                /** @enum {string} */
                encoding: "hex" | "base64";
                join?: string;
            } | null;
            content_type: string;
            pings: boolean;
            default: boolean;
        };
        FormatList: {
            data: components["schemas"]["Format"][];
        };
        SignedRequest: {
            /** @description Where it is posted, without a user name or password. */
            url: string;
            /** @description All but Host, Content-Length and Connection. */
            headers: {
                [key: string]: string;
            };
            /** @description Sent as UTF-8. */
            body: string;
        };
        EventType: {
            event_type: string;
            description: string;
            deprecated: boolean;
            /** @description An event that breaks the schema is refused. */
            enforce: boolean;
            has_schema: boolean;
            has_example: boolean;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            updated_at: string;
            /** @description JSON Schema 2020-12 for event_data, as it was written, or null. */
            schema: unknown;
            /** @description An event_data, as it was written, or null. */
            example: unknown;
        };
        SavedEventType: {
            event_type: string;
            description: string;
            deprecated: boolean;
            /** @description An event that breaks the schema is refused. */
            enforce: boolean;
            has_schema: boolean;
            has_example: boolean;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            updated_at: string;
            /** @description JSON Schema 2020-12 for event_data, as it was written, or null. */
            schema: unknown;
            /** @description An event_data, as it was written, or null. */
            example: unknown;
            /**
             * @description In a dry run, what would happen.
             * @enum {string}
             */
            result: "created" | "updated" | "unchanged";
        };
        EventTypeList: {
            data: {
                event_type: string;
                description: string;
                deprecated: boolean;
                /** @description An event that breaks the schema is refused. */
                enforce: boolean;
                has_schema: boolean;
                has_example: boolean;
                /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
                updated_at: string;
            }[];
            pagination: {
                next_cursor: string | null;
            };
        };
        Catalogue: {
            /** @description A new pattern that matches no type is refused, and not only warned of. */
            complete: boolean;
        };
        OpenApiDocument: {
            openapi: string;
            webhooks: {
                [key: string]: unknown;
            };
        } & {
            [key: string]: unknown;
        };
        FilterPreview: {
            /** @description Whether the example, if it were published, would be sent. */
            matches: boolean;
            /** @description Whether event_types takes its type. */
            type_matches: boolean;
            paths: {
                path: string;
                matches: boolean;
                /** @description Whether the example has a value there. */
                present: boolean;
            }[];
        };
        Published: {
            event_id: string;
            tenant_key: string;
            event_type: string;
            /** @description UTC, ending in Z. */
            event_datetime: string;
            webhooks: components["schemas"]["Webhook"][];
        };
        BatchResults: {
            results: (components["schemas"]["Published"] | {
                error: components["schemas"]["Error"];
            })[];
        };
        Event: {
            event_id: string;
            tenant_key: string;
            event_type: string;
            /** @description UTC, ending in Z. */
            event_datetime: string;
            webhooks: components["schemas"]["Webhook"][];
            references: string[];
            ordering_key: string | null;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            created_at: string;
            erased_at: string | null;
            payload_expired: boolean;
            /** @description Null once it has been erased or has expired. */
            event_data: unknown;
        };
        EventList: {
            data: {
                event_id: string;
                tenant_key: string;
                event_type: string;
                /** @description UTC, ending in Z. */
                event_datetime: string;
                webhooks: components["schemas"]["Webhook"][];
                references: string[];
                ordering_key: string | null;
                /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
                created_at: string;
                erased_at: string | null;
                payload_expired: boolean;
            }[];
            pagination: {
                next_cursor: string | null;
            };
        };
        Webhook: {
            webhook_key: string;
            tenant_key: string;
            /** @enum {string} */
            status: "sent" | "failed" | "pending_shipment" | "on_queue";
            /** @description Failed attempts only. */
            number_of_attempts: number;
            next_attempt_at: string | null;
            /** @description The delivered body, byte for byte. One that is not JSON is given as a string. */
            webhook_data?: unknown;
            /** @description That of webhook_data. Absent in the built-in reknock format, which is JSON. */
            content_type?: string;
            /** @description When its event's data was erased. Comes with webhook_data. */
            erased_at?: string | null;
            /** @description Its event's data has passed its retention. Comes with webhook_data. */
            payload_expired?: boolean;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            created_at: string;
            event_id: string;
            event_type: string;
            /** @description It carries the catalogue's example, and no real event. */
            is_example: boolean;
            subscription_key: string;
            attempts_made: number;
            delivered_at: string | null;
            last_error: string | null;
            last_error_code: ("http_status" | "redirect" | "timeout" | "dns" | "connection_refused" | "connection_reset" | "unreachable" | "certificate_expired" | "certificate_untrusted" | "certificate_incomplete" | "certificate_name" | "tls" | "client_certificate_required" | "client_certificate_refused" | "oauth2_client_refused" | "oauth2_unavailable" | "oauth2_token_refused" | "proxy" | "bad_response" | "blocked_address" | "network" | "role_refused" | "role_unprotected" | "target_denied" | "target_missing" | "target_key" | "target_throttled" | "target_unavailable" | "too_large" | "event_refused" | "sender_unavailable") | null;
            failure_reason: ("exhausted" | "held_too_long" | "subscription_deleted" | "event_expired" | "cancelled") | null;
            held: boolean;
            /** @description Why it is in its endpoint's queue, if it is. */
            wait_reason: ("queued" | "paced" | "down" | "pending" | "disabled" | "paused" | "order") | null;
            /** @description The earlier webhook of its ordering key that it is behind. */
            waiting_for: string | null;
            replay_of: string | null;
            /** @description Its event has not reached this subscription, and it is the event's latest webhook there. */
            outstanding: boolean;
            /** @description On a dead letter, the webhook that got through. */
            resolved_by: string | null;
        };
        Replays: {
            webhooks: components["schemas"]["Webhook"][];
        };
        WebhookList: {
            data: components["schemas"]["Webhook"][];
            pagination: {
                next_cursor: string | null;
                current_page: number | null;
                next_page: number | null;
                rows_per_page: number;
                total_pages: number | null;
                total_rows: number | null;
            };
        };
        Polled: {
            data: {
                webhook_key: string;
                event_id: string;
                event_type: string;
                /** @description As an HTTP endpoint would get them, signed as of now. */
                headers: {
                    [key: string]: string;
                };
                /** @description The text that was signed. */
                body: string;
            }[];
            /**
             * @description Only while nothing may be polled.
             * @enum {string}
             */
            wait_reason?: "paused" | "disabled";
        };
        Attempt: {
            number: number;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            started_at: string;
            duration_ms: number;
            /** @enum {string} */
            trigger: "publish" | "retry" | "resend" | "replay" | "release" | "ping" | "probe" | "catch_up";
            /** @description Where it went, without the password. Null if that is no longer known. */
            url: string | null;
            /** @description The target of a redirect, which was not followed. */
            redirect_to: string | null;
            response_status: number | null;
            /** @description The first 1 KiB, for a failure. */
            response_body: string | null;
            error: string | null;
            error_code: ("http_status" | "redirect" | "timeout" | "dns" | "connection_refused" | "connection_reset" | "unreachable" | "certificate_expired" | "certificate_untrusted" | "certificate_incomplete" | "certificate_name" | "tls" | "client_certificate_required" | "client_certificate_refused" | "oauth2_client_refused" | "oauth2_unavailable" | "oauth2_token_refused" | "proxy" | "bad_response" | "blocked_address" | "network" | "role_refused" | "role_unprotected" | "target_denied" | "target_missing" | "target_key" | "target_throttled" | "target_unavailable" | "too_large" | "event_refused" | "sender_unavailable") | null;
        };
        AttemptList: {
            data: components["schemas"]["Attempt"][];
        };
        NewJob: {
            job_key: string;
        };
        Job: {
            job_key: string;
            /** @enum {string} */
            kind: "recover" | "cancel";
            /** @description Empty for a cancellation. */
            subscription_key: string;
            /**
             * @description A recover is done once its replays are queued.
             * @enum {string}
             */
            status: "running" | "done";
            replayed: number;
            /** @description Of a recover's replays, as are waiting and failed. */
            delivered: number | null;
            waiting: number | null;
            failed: number | null;
            /** @description The webhooks that a cancellation has ended. */
            cancelled: number | null;
            /** @description Those that it was too late for. Final once it is done. */
            already_sent: number | null;
            /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
            created_at: string;
            finished_at: string | null;
        };
        JobList: {
            data: components["schemas"]["Job"][];
        };
        DryRun: {
            matched: number;
            /** @description False if there was no time to count them all. There are then at least this many. */
            complete: boolean;
        };
        Stats: {
            totals: {
                sent: number;
                failed: number;
                pending_shipment: number;
                on_queue: number;
            };
            /** @description By hour of creation, oldest first, without empty hours. */
            data: {
                /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
                hour: string;
                sent: number;
                failed: number;
                pending_shipment: number;
                on_queue: number;
            }[];
            /** @description Events that have not reached a subscription yet, once for each subscription. */
            outstanding: number;
            outstanding_by_subscription: {
                subscription_key: string;
                waiting: number;
                failed: number;
            }[];
            /** @description How many of totals.failed have got through since. */
            recovered: number;
            /** @description How many of totals.failed were cancelled. */
            cancelled: number;
            /** @description Only the hours that have either. */
            recovered_by_hour: {
                /** @description UTC, written YYYY-MM-DDTHH:MM:SS. */
                hour: string;
                recovered: number;
                cancelled: number;
            }[];
        };
        PublishRequest: {
            tenant_key: string;
            event_type: string;
            /** @description Any JSON value. It is delivered as it was written. */
            event_data: unknown;
            /** @description Send one, so that a retry is safe. */
            event_id?: (string | number) | null;
            event_datetime?: string | null;
            /** @description An ordered subscription gets the events of one key one at a time. */
            ordering_key?: (string | number) | null;
            /** @description What to find it by, such as a payment's id. */
            references?: (string | number)[] | null;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export interface operations {
    findEvents: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
                /** @description In any letter case. With it, tenant_key may be left out. */
                reference?: string;
                event_id?: string;
                /** @description With true, those that have no webhook. */
                unmatched?: boolean;
                page_size?: number;
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["EventList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    publish: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answer as soon as it is stored. */
                Prefer?: "respond-async";
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PublishRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Published"];
                };
            };
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["Published"];
                };
            };
            /** @description Accepted */
            202: {
                content: {
                    "application/json": components["schemas"]["Published"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    publishBatch: {
        parameters: {
            query?: never;
            header?: {
                /** @description Answer as soon as it is stored. */
                Prefer?: "respond-async";
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    events: components["schemas"]["PublishRequest"][];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["BatchResults"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getEvent: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                event_id?: string;
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                event_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Event"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listWebhooks: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
                subscription_key?: string;
                created_after?: string;
                created_before?: string;
                status?: "sent" | "failed" | "pending_shipment" | "on_queue";
                /** @description With true, one row for each event that has not reached its subscription: the latest. */
                outstanding?: boolean;
                event_type?: string;
                page?: number;
                page_size?: number;
                cursor?: string;
                include_data?: boolean;
                /** @description With false, the totals are null, and nothing is read to count them. */
                include_totals?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["WebhookList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getStats: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
                subscription_key?: string;
                created_after?: string;
                created_before?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Stats"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    poll: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                subscription_key: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description Fewer may come although more are waiting.
                     * @default 10
                     */
                    max?: number;
                    /**
                     * @description What has not been acknowledged by then comes again.
                     * @default 60
                     */
                    lease_seconds?: number;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Polled"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    acknowledge: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                subscription_key: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    webhook_keys: string[];
                };
            };
        };
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    release: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                subscription_key: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    webhook_keys: string[];
                };
            };
        };
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getWebhook: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                webhook_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Webhook"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listAttempts: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                webhook_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["AttemptList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getWebhookRequest: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                webhook_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["SignedRequest"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    resendWebhook: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                webhook_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Accepted */
            202: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    replayWebhook: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: {
                /** @description A repeat within 24 hours has no second effect. */
                "Idempotency-Key"?: string;
            };
            path: {
                webhook_key: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description With true, the body follows the subscription's current format. Otherwise it is the same as before. */
                    current_body?: boolean;
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["Webhook"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    replayEvent: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                event_id?: string;
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: {
                /** @description A repeat within 24 hours has no second effect. */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                event_id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    subscription_key?: string | null;
                    /** @description With true, the body follows the subscription's current format. Otherwise it is the same as before. */
                    current_body?: boolean;
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["Replays"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    recoverSubscription: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                subscription_key: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    since?: string | null;
                    until?: string | null;
                    /** @description With true, the body follows the subscription's current format. Otherwise it is the same as before. */
                    current_body?: boolean;
                };
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                content: {
                    "application/json": components["schemas"]["NewJob"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    cancel: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Without it, every tenant's. */
                    tenant_key?: string | null;
                    event_ids?: (string | number)[] | null;
                    reference?: (string | number) | null;
                    event_type?: string | null;
                    created_after?: string | null;
                    created_before?: string | null;
                    /**
                     * @description Only count them.
                     * @default false
                     */
                    dry_run?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["DryRun"];
                };
            };
            /** @description Accepted */
            202: {
                content: {
                    "application/json": components["schemas"]["NewJob"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    eraseEvent: {
        parameters: {
            query: {
                /** @description If the path has - in its place. */
                event_id?: string;
                tenant_key: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                event_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    pauseTenant: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                tenant_key: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Without it, until the pause is ended. */
                    until?: string | null;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    resumeTenant: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                tenant_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listJobs: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
                subscription_key?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["JobList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getJob: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                job_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Job"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listSubscriptions: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
                status?: "PENDING" | "ACTIVE" | "ERROR" | "DISABLED";
                external_id?: string;
                /** @description Only those that are failing, worst first. */
                failing?: boolean;
                page_size?: number;
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["SubscriptionList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    createSubscription: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
                /** @description Checks everything, and stores nothing. */
                dry_run?: boolean;
            };
            header?: {
                /** @description A repeat within 24 hours has no second effect. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description http unless given. It cannot change.
                     * @enum {string}
                     */
                    type?: "http" | "poll" | "sqs" | "eventbridge";
                    /** @description Required for http. */
                    url?: string;
                    /** @description The queue or the event bus. Required for sqs and eventbridge. */
                    target_arn?: string;
                    /** @description The role that sends to it. Required for sqs and eventbridge. */
                    role_arn?: string;
                    /** @description For poll: it is deleted once it has not been polled for this long. */
                    idle_timeout_seconds?: number | null;
                    /** @description Types, in any letter case. * stands for a segment, and at the end for several. */
                    event_types?: string[];
                    filter?: {
                        [key: string]: unknown;
                    } | null;
                    retry_policy?: string | number[];
                    timeout_seconds?: number;
                    headers?: {
                        [key: string]: string;
                    } | null;
                    /** @description Attempts per second. */
                    rate_limit?: number | null;
                    /** @description Requests in flight at once. */
                    max_concurrency?: number | null;
                    /** @description With false, retries keep to their schedule when an outage ends. */
                    catch_up?: boolean;
                    /** @description With true, the events of one ordering_key come one at a time, in order. */
                    ordered?: boolean;
                    /** @description With true, a test may send it an event type's example. */
                    accepts_examples?: boolean;
                    description?: string | null;
                    /**
                     * @description With false, a new URL is ACTIVE at once, with no ping.
                     * @default true
                     */
                    verify?: boolean;
                    /** @enum {string} */
                    status?: "ACTIVE" | "DISABLED";
                    format?: string;
                    external_id?: string | null;
                    secret?: string | null;
                    plain_secret?: string | null;
                    signing?: ("hmac" | "ed25519") | null;
                    /** @description A member that is left out stays as it is, and null clears it. */
                    tls?: {
                        /** @description PEM. Trusted in place of the public roots. */
                        ca?: string | null;
                        /** @description PEM: the client certificate, with its chain in any order. */
                        cert?: string | null;
                        /** @description PEM, not encrypted. It may be in `cert` instead. */
                        key?: string | null;
                        /** @description One of the platform's, which only the admin may attach. */
                        certificate_key?: string | null;
                    } | null;
                    /** @description A member that is left out stays as it is, and null clears it. */
                    oauth2?: {
                        /** @description Required at first, like `client_id` and `client_secret`. */
                        token_url?: string;
                        client_id?: string;
                        client_secret?: string;
                        scope?: string | null;
                        audience?: string | null;
                        auth_method?: ("basic" | "body") | null;
                    } | null;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["NewSubscription"];
                };
            };
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["NewSubscription"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getSubscription: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                subscription_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deleteSubscription: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: {
                /** @description An ETag. The answer is 412 if the settings have changed since. */
                "If-Match"?: string;
            };
            path: {
                subscription_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    updateSubscription: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
                /** @description Checks everything, and stores nothing. */
                dry_run?: boolean;
            };
            header?: {
                /** @description An ETag. The answer is 412 if the settings have changed since. */
                "If-Match"?: string;
            };
            path: {
                subscription_key: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description http unless given. It cannot change.
                     * @enum {string}
                     */
                    type?: "http" | "poll" | "sqs" | "eventbridge";
                    /** @description Required for http. */
                    url?: string;
                    /** @description The queue or the event bus. Required for sqs and eventbridge. */
                    target_arn?: string;
                    /** @description The role that sends to it. Required for sqs and eventbridge. */
                    role_arn?: string;
                    /** @description For poll: it is deleted once it has not been polled for this long. */
                    idle_timeout_seconds?: number | null;
                    /** @description Types, in any letter case. * stands for a segment, and at the end for several. */
                    event_types?: string[];
                    filter?: {
                        [key: string]: unknown;
                    } | null;
                    retry_policy?: string | number[];
                    timeout_seconds?: number;
                    headers?: {
                        [key: string]: string;
                    } | null;
                    /** @description Attempts per second. */
                    rate_limit?: number | null;
                    /** @description Requests in flight at once. */
                    max_concurrency?: number | null;
                    /** @description With false, retries keep to their schedule when an outage ends. */
                    catch_up?: boolean;
                    /** @description With true, the events of one ordering_key come one at a time, in order. */
                    ordered?: boolean;
                    /** @description With true, a test may send it an event type's example. */
                    accepts_examples?: boolean;
                    description?: string | null;
                    /**
                     * @description With false, a new URL is ACTIVE at once, with no ping.
                     * @default true
                     */
                    verify?: boolean;
                    /** @enum {string} */
                    status?: "ACTIVE" | "DISABLED";
                    format?: string;
                    external_id?: string | null;
                    secret?: string | null;
                    plain_secret?: string | null;
                    signing?: ("hmac" | "ed25519") | null;
                    /** @description A member that is left out stays as it is, and null clears it. */
                    tls?: {
                        /** @description PEM. Trusted in place of the public roots. */
                        ca?: string | null;
                        /** @description PEM: the client certificate, with its chain in any order. */
                        cert?: string | null;
                        /** @description PEM, not encrypted. It may be in `cert` instead. */
                        key?: string | null;
                        /** @description One of the platform's, which only the admin may attach. */
                        certificate_key?: string | null;
                    } | null;
                    /** @description A member that is left out stays as it is, and null clears it. */
                    oauth2?: {
                        /** @description Required at first, like `client_id` and `client_secret`. */
                        token_url?: string;
                        client_id?: string;
                        client_secret?: string;
                        scope?: string | null;
                        audience?: string | null;
                        auth_method?: ("basic" | "body") | null;
                    } | null;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getDestinations: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
                target_arn?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Destinations"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    testSubscription: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                subscription_key: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description Send this type's example in place of a ping. */
                    event_type?: string | null;
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["Webhook"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getSecret: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                subscription_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Secrets"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    rotateSecret: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: {
                /** @description A repeat within 24 hours has no second effect. */
                "Idempotency-Key"?: string;
            };
            path: {
                subscription_key: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    secret?: string | null;
                    plain_secret?: string | null;
                    signing?: ("hmac" | "ed25519") | null;
                    /** @default 86400 */
                    overlap_seconds?: number;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Secret"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getFormat: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                format_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Format"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    putFormat: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                format_key: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description A template. {{data}} alone sends the publisher's text as it is. */
                    body: string;
                    /** @description Templates, by name. */
                    headers?: {
                        [key: string]: string;
                    } | null;
                    signature?: {
                        /** @enum {string} */
                        algorithm?: "hmac-sha256" | "hmac-sha1" | "hmac-sha512";
                        /** @default {{body}} */
                        signs?: string;
                        /** @enum {string} */
                        encoding?: "hex" | "base64";
                        /** @description What stands between two signatures during a rotation. Without it, the old secret alone signs. */
                        join?: string | null;
                    } | null;
                    /** @default application/json */
                    content_type?: string;
                    /**
                     * @description With false, its endpoints are never pinged, and start ACTIVE.
                     * @default true
                     */
                    pings?: boolean;
                    /**
                     * @description For new subscriptions that name no format.
                     * @default false
                     */
                    default?: boolean;
                    /** @description Ignored, so that an answer can be sent back. */
                    format_key?: string;
                    /** @description Ignored, so that an answer can be sent back. */
                    built_in?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Format"];
                };
            };
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["Format"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deleteFormat: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                format_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listFormats: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["FormatList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    previewFormat: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description A key, or a format that is not saved. */
                    format: string | {
                        /** @description A template. {{data}} alone sends the publisher's text as it is. */
                        body: string;
                        /** @description Templates, by name. */
                        headers?: {
                            [key: string]: string;
                        } | null;
                        signature?: {
                            /** @enum {string} */
                            algorithm?: "hmac-sha256" | "hmac-sha1" | "hmac-sha512";
                            /** @default {{body}} */
                            signs?: string;
                            /** @enum {string} */
                            encoding?: "hex" | "base64";
                            /** @description What stands between two signatures during a rotation. Without it, the old secret alone signs. */
                            join?: string | null;
                        } | null;
                        /** @default application/json */
                        content_type?: string;
                        /**
                         * @description With false, its endpoints are never pinged, and start ACTIVE.
                         * @default true
                         */
                        pings?: boolean;
                        /**
                         * @description For new subscriptions that name no format.
                         * @default false
                         */
                        default?: boolean;
                        /** @description Ignored, so that an answer can be sent back. */
                        format_key?: string;
                        /** @description Ignored, so that an answer can be sent back. */
                        built_in?: boolean;
                    };
                    event: {
                        tenant_key?: string;
                        event_type: string;
                        /** @description Any JSON value. It is delivered as it was written. */
                        event_data: unknown;
                        /** @description Send one, so that a retry is safe. */
                        event_id?: (string | number) | null;
                        event_datetime?: string | null;
                        /** @description An ordered subscription gets the events of one key one at a time. */
                        ordering_key?: (string | number) | null;
                        /** @description What to find it by, such as a payment's id. */
                        references?: (string | number)[] | null;
                    };
                    /** @description Any text. One that is no whsec_ or whsk_ secret is taken as a plain_secret. */
                    secret?: string | null;
                    plain_secret?: string | null;
                    /** @description Shows a rotation's overlap. */
                    old_secret?: string | null;
                    url?: string;
                    /** @description A subscription's own. */
                    headers?: {
                        [key: string]: string;
                    } | null;
                    /** @description The attempt's, in seconds. Now by default. */
                    timestamp?: number | null;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["SignedRequest"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getEventType: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                event_type?: string;
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                event_type: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["EventType"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    putEventType: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                event_type?: string;
                /** @description Check everything, and store nothing. */
                dry_run?: boolean;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                event_type: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    description: string;
                    /** @description JSON Schema 2020-12 for event_data. */
                    schema?: unknown;
                    /** @description An event_data. It is kept, and sent, as it was written. */
                    example?: unknown;
                    /** @default false */
                    deprecated?: boolean;
                    /**
                     * @description Refuse an event that breaks the schema.
                     * @default false
                     */
                    enforce?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["SavedEventType"];
                };
            };
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["SavedEventType"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deleteEventType: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                event_type?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                event_type: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listEventTypes: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
                page_size?: number;
                cursor?: string;
                /** @description Words that must all be in the name or the description. */
                search?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["EventTypeList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getEventTypesOpenApi: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
                /** @description Whose body to describe. By default, that of new subscriptions. */
                format?: string;
                /** @description Patterns, with commas between them. By default, every type. */
                event_types?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["OpenApiDocument"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getCatalogue: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Catalogue"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    putCatalogue: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    complete: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Catalogue"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    previewFilter: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /** @description The type whose example is tried. */
                    event_type: string;
                    /** @description Types, in any letter case. * stands for a segment, and at the end for several. */
                    event_types?: string[];
                    filter?: {
                        [key: string]: unknown;
                    } | null;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["FilterPreview"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getClientCertificate: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                certificate_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["ClientCertificate"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    putClientCertificate: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                certificate_key: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /** @description PEM: the client certificate, with its chain in any order. */
                    cert?: string | null;
                    /** @description PEM, not encrypted. It may be in `cert` instead. */
                    key?: string | null;
                    /** @description A PKCS #12 file in base64, in place of both. */
                    pfx?: string | null;
                    /** @description Of the PFX file. It is not stored. */
                    passphrase?: string | null;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["ClientCertificate"];
                };
            };
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["ClientCertificate"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deleteClientCertificate: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                certificate_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listClientCertificates: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["ClientCertificateList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listTenants: {
        parameters: {
            query?: {
                /** @description The start of their keys, in any letter case. */
                prefix?: string;
                page_size?: number;
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["TenantList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getTenant: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                tenant_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    putTenant: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                tenant_key: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    name?: string | null;
                    /** @description For over 4,000 webhooks a second. It is fixed when the tenant is created. */
                    high_volume?: boolean;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deleteTenant: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                tenant_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listTenantTokens: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                tenant_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["TokenList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    createTenantToken: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                tenant_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["NewToken"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deleteTenantToken: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                tenant_key: string;
                token_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listPublishTokens: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["TokenList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    createPublishToken: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["NewToken"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deletePublishToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                token_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    listSupportTokens: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["TokenList"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    createSupportToken: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["NewToken"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    deleteSupportToken: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                token_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    createPortalLink: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                tenant_key: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description Seconds.
                     * @default 3600
                     */
                    expires_in?: number;
                    /**
                     * @description Always so, if the token that asks is read-only.
                     * @default false
                     */
                    read_only?: boolean;
                    /** @description Who it is for, as the audit log should name them. */
                    actor?: string | null;
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["PortalLink"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    revokePortalLinks: {
        parameters: {
            query?: {
                /** @description If the path has - in its place. */
                tenant_key?: string;
            };
            header?: never;
            path: {
                /** @description Or -, with the value in the query. One that holds a / or is . or .. must go there. */
                tenant_key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    createConsoleLink: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    /**
                     * @description Seconds.
                     * @default 3600
                     */
                    expires_in?: number;
                    /**
                     * @description Always so, if the token that asks is read-only.
                     * @default false
                     */
                    read_only?: boolean;
                    /** @description Who it is for, as the audit log should name them. */
                    actor?: string | null;
                };
            };
        };
        responses: {
            /** @description Created */
            201: {
                content: {
                    "application/json": components["schemas"]["ConsoleLink"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    revokeConsoleLinks: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                content?: never;
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
    getIdentity: {
        parameters: {
            query?: {
                /** @description Needed unless the token is a tenant's own. */
                tenant_key?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                content: {
                    "application/json": components["schemas"]["Identity"];
                };
            };
            /** @description The request was refused */
            "4XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
            /** @description A fault of ours; the request may be repeated */
            "5XX": {
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
}
