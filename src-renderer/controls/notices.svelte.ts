const SECONDS_SHOWN = 4;

interface Notice {
  message: string;
  error: boolean;
}

/** Brief messages in the window's corner. Errors stay until they are dismissed. */
class Notices {
  all = $state.raw<Notice[]>([]);

  say(message: string): void {
    const notice = this.#add({ message, error: false });
    setTimeout(() => this.dismiss(notice), SECONDS_SHOWN * 1000);
  }

  warn(message: string): void {
    this.#add({ message, error: true });
  }

  dismiss(notice: Notice): void {
    this.all = this.all.filter((other) => other !== notice);
  }

  withdraw(message: string): void {
    this.all = this.all.filter((notice) => notice.message !== message);
  }

  #add(notice: Notice): Notice {
    this.withdraw(notice.message);
    this.all = [...this.all, notice];
    return notice;
  }
}

export const notices = new Notices();

export async function copyText(text: string, what: string): Promise<void> {
  await navigator.clipboard.writeText(text);
  notices.say(`Copied ${what}.`);
}
